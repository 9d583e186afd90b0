import { FileDiff } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import type { Parsed } from "../../engine/contract/operations.ts";
import { deliveryOf } from "../../engine/contract/parts/published.ts";
import { isWorking, type Run } from "../../engine/contract/run.ts";
import { takeBacksOf } from "../../engine/contract/stages/take-back.ts";
import { ThreadsElsewhere } from "../forge/threads-elsewhere.tsx";
import { threadsOf } from "../forge/threads.ts";
import { useFollowing } from "../forge/use-following.ts";
import { Button } from "../ui/button.tsx";
import { Choice, type Option } from "../ui/choice.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { DiffView } from "./diff-view.tsx";
import { StrayComments } from "./stray-comments.tsx";
import { TakenBack } from "./taken-back.tsx";
import { useDiff } from "./use-diff.ts";

type Since = Parsed<"diff">["since"];

function rangesOf(run: Run): Option<Since>[] {
  const whole = { value: "base", label: "Whole run" } as const;
  // At a request for trust, the diff is of the commits that it is about.
  if (run.status === "done" || run.approvals[0]?.kind === "trust") return [whole];
  return [
    whole,
    ...(run.reviewed_commit ? [{ value: "review", label: "Since last review" } as const] : []),
    ...(deliveryOf(run) === "push" ? [{ value: "push", label: "Since last push" } as const] : []),
  ];
}

export function ChangesTab({ run }: { run: Run }): ReactNode {
  // Each push gate begins with what is new, whatever was chosen before it.
  const pushGate = deliveryOf(run) === "push" ? run.approvals.find(({ kind }) => kind === "merge")?.id : undefined;
  const [choice, setChoice] = useState<{ since: Since; pushGate: string | undefined }>();
  const setSince = (next: Since): void => setChoice({ since: next, pushGate });
  const wanted = choice && choice.pushGate === pushGate ? choice.since : pushGate && "push";
  const ranges = rangesOf(run);
  const since = ranges.find(({ value }) => value === wanted)?.value ?? "base";
  const query = useDiff(run, since);
  const range = ranges.length > 1 && <Choice label="Range" value={since} options={ranges} onChange={setSince} />;
  const comments = useFollowing(run).data?.comments;
  const threads = useMemo(() => threadsOf(comments ?? []).filter(({ comment }) => comment.place), [comments]);

  function whenEmpty(): ReactNode {
    if (since !== "base") {
      const action = <Button onClick={() => setSince("base")}>Show the whole run</Button>;
      return (
        <Empty icon={FileDiff} title="Nothing new" action={action}>
          No file has changed since {since === "review" ? "your last review" : "the last push"}.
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
          <ThreadsElsewhere threads={threads} diff={diff} />
          {diff.files.length > 0 ? <DiffView run={run} diff={diff} range={range} threads={threads} /> : whenEmpty()}
          <TakenBack run={run} />
        </>
      )}
    </Loaded>
  );
}
