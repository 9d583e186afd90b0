import { FileDiff } from "lucide-react";
import { useState, type ReactNode } from "react";
import { isWorking, type Run } from "../../engine/contract/run.ts";
import { takeBacksOf } from "../../engine/contract/stages/take-back.ts";
import { Button } from "../ui/button.tsx";
import { Choice, type Option } from "../ui/choice.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { DiffView } from "./diff-view.tsx";
import { StrayComments } from "./stray-comments.tsx";
import { TakenBack } from "./taken-back.tsx";
import { useDiff } from "./use-diff.ts";

type Since = "base" | "review";

const RANGES: Option<Since>[] = [
  { value: "base", label: "Whole run" },
  { value: "review", label: "Since last review" },
];

export function ChangesTab({ run }: { run: Run }): ReactNode {
  const [since, setSince] = useState<Since>("base");
  const query = useDiff(run, since);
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
        {takeBacksOf(run).length > 0 ? "All that this run changed is taken back." : "This run has changed no file."}
      </Empty>
    );
  }
  return (
    <Loaded query={query} what="the changes">
      {(diff) => (
        <>
          <StrayComments run={run} diff={diff} />
          {diff.files.length > 0 ? <DiffView run={run} diff={diff} range={range} /> : whenEmpty()}
          <TakenBack run={run} />
        </>
      )}
    </Loaded>
  );
}
