import { ArrowUp } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { bringingQuestion, carriedOn } from "../../engine/contract/forms.ts";
import type { NewImage } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, type Action } from "../connection/queries.ts";
import { hrefOf } from "../state/route.ts";
import { showRuns } from "../state/runs.ts";
import { forgetSent, useSaved } from "../state/saved.ts";
import { PromptBox } from "../task/prompt-box.tsx";
import { atLimitOf } from "../task/task-values.ts";
import { IconButton } from "../ui/button.tsx";
import { ask } from "../ui/confirm.tsx";
import { fieldKeys } from "../ui/keys.tsx";
import { useActionCommand, useRunAction } from "./actions.ts";

export const NO_IMAGES: NewImage[] = [];

/** Starts a task with the run's conversation, from the text and images that are saved under `key`. */
export function useCarryOn(run: Run, key: string): Action<void> {
  const [text] = useSaved(key, "");
  const [images] = useSaved(`${key}-images`, NO_IMAGES);
  return useAction(async () => {
    const question = bringingQuestion(run);
    const answer = question && (await ask({ ...question, detail: revealHidden(question.detail) }));
    if (answer === "dismissed") return;
    const task = await seam.call("create", {
      ...carriedOn(run, text),
      images,
      at_limit: atLimitOf(run.settings, await seam.call("project", {})),
      with_changes: answer === "yes" || undefined,
    });
    forgetSent(key, text);
    forgetSent(`${key}-images`, images);
    showRuns([task]);
  }, key);
}

/** In place of the follow-up, for a run that has ended. */
export function CarryOn({ run }: { run: Run }): ReactNode {
  const key = `${run.uuid}/carry-on`;
  const [text, setText] = useSaved(key, "");
  const [images, setImages] = useSaved(`${key}-images`, NO_IMAGES);
  const field = useRef<HTMLTextAreaElement>(null);
  const start = useCarryOn(run, key);
  useActionCommand(run, "carry_on", () => field.current?.focus());
  const canStart = text.trim() !== "";
  const submit = (): void => (canStart ? start.run() : undefined);
  if (!useRunAction(run, "carry_on")) return null;
  return (
    <PromptBox
      label="Next task"
      placeholder="Carry on with this conversation…"
      field={field}
      text={text}
      onText={setText}
      images={images}
      onImages={setImages}
      files={{ base: run.base }}
      agent={run.agent}
      onEnter={submit}
      onKeyDown={fieldKeys(submit)}
    >
      <small className="grow clip dim">Starts a new task from today's {run.base}</small>
      <IconButton
        data-action="carry_on"
        look={canStart ? "primary" : "quiet"}
        icon={ArrowUp}
        label="Carry on"
        disabled={!canStart}
        busy={start.pending}
        onClick={submit}
      />
    </PromptBox>
  );
}

/** The runs before and after this one in its conversation. */
export function Relatives({ run }: { run: Run }): ReactNode {
  const { from } = run.settings;
  const links = [...(from ? [["Carries on", from]] : []), ...run.carried_on_in.map((id) => ["Carried on in", id])];
  return links.map(([words, id = ""]) => (
    <a key={id} className="fixed" href={hrefOf({ screen: "run", run: id })}>
      {words} {id}
    </a>
  ));
}
