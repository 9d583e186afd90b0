import type { ReactNode } from "react";
import type { NewImage } from "../../engine/contract/operations.ts";
import { hasEnded, type Run } from "../../engine/contract/run.ts";
import type { FieldEdit } from "../state/edits.ts";
import { newTaskPrefix } from "../state/new-task-slot.ts";
import { navigate } from "../state/route.ts";
import { readSaved, save, useSavedUnder } from "../state/saved.ts";
import { Button } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { Notice } from "../ui/states.tsx";
import { unsentOf, type Unsent } from "./unsent.ts";

/** Keeps in sight what the user wrote, until they use it or drop it. */
export function UnsentNotices({ run }: { run: Run }): ReactNode {
  const isDone = hasEnded(run);
  const drop = ({ keys }: Unsent): void => keys.forEach((key) => save(`${run.uuid}/${key}`, undefined));
  function reuse(unsent: Unsent): void {
    (isDone ? addToNewTask : addToFollowUp)(unsent, run);
    drop(unsent);
  }
  return unsentOf(run, useSavedUnder(`${run.uuid}/`)).map((unsent) => (
    <Notice key={unsent.about}>
      {unsent.about}
      {unsent.text && (
        <span className="quoted" tabIndex={0}>
          {unsent.text}
        </span>
      )}
      <span className="row wrap">
        {(unsent.text !== "" || unsent.images.length > 0) && (
          <Button onClick={() => reuse(unsent)}>{isDone ? "Use it in a new task" : "Use it as a follow-up"}</Button>
        )}
        <Button onClick={() => drop(unsent)}>Drop it</Button>
        {unsent.text && <CopyButton what="your text" text={unsent.text} />}
      </span>
    </Notice>
  ));
}

function joined(earlier: string, text: string): string {
  return [earlier, text].filter(Boolean).join("\n\n");
}

export function addToFollowUp({ text, images }: Pick<Unsent, "text" | "images">, { uuid }: Run): void {
  save(`${uuid}/follow-up`, joined(readSaved(`${uuid}/follow-up`, ""), text));
  save(`${uuid}/follow-up-images`, [...readSaved<NewImage[]>(`${uuid}/follow-up-images`, []), ...images]);
}

function addToNewTask({ text, images }: Unsent): void {
  const mine = (field: string): unknown => readSaved<FieldEdit | undefined>(newTaskPrefix() + field, undefined)?.mine;
  save(`${newTaskPrefix()}prompt`, { mine: joined((mine("prompt") ?? "") as string, text) });
  save(`${newTaskPrefix()}images`, { mine: [...((mine("images") ?? []) as NewImage[]), ...images] });
  navigate({ screen: "new" });
}
