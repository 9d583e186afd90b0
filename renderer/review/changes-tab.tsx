import { FileDiff } from "lucide-react";
import { useState, type ReactNode } from "react";
import { isWorking, type Run } from "../../engine/contract/run.ts";
import { useOperation } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { Choice, type Option } from "../ui/choice.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { DiffView } from "./diff-view.tsx";
import { StrayComments } from "./stray-comments.tsx";
import { useSettledSeq } from "./use-settled-seq.ts";

type Since = "base" | "review";

const RANGES: Option<Since>[] = [
  { value: "base", label: "Whole run" },
  { value: "review", label: "Since last review" },
];

export function ChangesTab({ run }: { run: Run }): ReactNode {
  const [since, setSince] = useState<Since>("base");
  const version = [run.uuid, run.head, run.status, useSettledSeq(run)];
  const query = useOperation("diff", { run: run.id, since }, { version });
  const range = run.reviewed_commit && run.status !== "done" && (
    <Choice label="Range" value={since} options={RANGES} onChange={setSince} />
  );

  function whenEmpty(): ReactNode {
    if (since === "review") {
      const action = <Button onClick={() => setSince("base")}>Show the whole run</Button>;
      return (
        <Empty icon={FileDiff} title="Nothing new" action={action}>
          No file has changed since your last review.
        </Empty>
      );
    }
    if (isWorking(run))
      return (
        <Empty icon={FileDiff} title="No changes yet">
          The agent's edits appear here as it makes them.
        </Empty>
      );
    return (
      <Empty icon={FileDiff} title="No changes">
        This run has changed no file.
      </Empty>
    );
  }
  return (
    <Loaded query={query} what="the changes">
      {(diff) => (
        <>
          <StrayComments run={run} diff={diff} />
          {diff.files.length > 0 ? <DiffView run={run} diff={diff} range={range} /> : whenEmpty()}
        </>
      )}
    </Loaded>
  );
}
