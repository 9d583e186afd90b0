import {
  Check,
  Circle,
  CircleDashed,
  CircleSlash,
  Clock,
  Diamond,
  GitPullRequest,
  Info,
  Pause,
  Triangle,
  Undo2,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Diagnosis } from "../../engine/contract/agents.ts";
import { groupOf } from "../../engine/contract/groups.ts";
import { drawnStatus } from "../../engine/contract/later.ts";
import { waitsItsTurn, type Run } from "../../engine/contract/run.ts";
import { formatDuration } from "../../engine/contract/wording.ts";
import { useFeed } from "../state/runs.ts";
import { Spinner } from "./states.tsx";

/** Each status has its own shape, so none depends on colour. */
export function StatusMark({ run }: { run: Run }): ReactNode {
  switch (drawnStatus(run)) {
    case "draft":
      return <Circle className="dim" />;
    case "queued":
      return <Clock className="dim" />;
    case "running":
      return <WorkingMark />;
    case "waiting":
      return <Diamond className="wait" fill="currentColor" strokeWidth={0} />;
    case "paused":
      if (run.reason_code === "subtasks") return <WholeMark run={run} />;
      if (waitsItsTurn(run)) return run.resumes_at ? <Clock className="dim" /> : <CircleDashed className="dim" />;
      if (groupOf(run) === "Waiting") return <GitPullRequest className="dim" />;
      return <Pause className="wait" fill="currentColor" strokeWidth={0} />;
    case "interrupted":
    case "failed":
      return <Triangle className="bad" fill="currentColor" strokeWidth={0} />;
    case "cancelled":
      return <CircleSlash className="dim" />;
    case "done":
      if (run.outcome === "reverted") return <Undo2 className="dim" />;
      if (run.outcome === "answered" || run.outcome === "unchanged") return <Check className="dim" />;
      return run.outcome === "discarded" ? <X className="dim" /> : <Check className="ok" />;
  }
}

function WorkingMark(): ReactNode {
  return (
    <span className="accent row">
      <Spinner />
    </span>
  );
}

function WholeMark({ run }: { run: Run }): ReactNode {
  const isAtWork = useFeed(({ runs }) => run.subtasks.some((subtask) => runs.get(subtask.run)?.status === "running"));
  return isAtWork ? <WorkingMark /> : <Clock className="dim" />;
}

/** `passed` is null while the command runs. */
export function ResultMark({ passed }: { passed: boolean | null }): ReactNode {
  if (passed === null) return <Spinner />;
  return passed ? <Check className="ok" aria-label="Passed" /> : <X className="bad" aria-label="Failed" />;
}

export function Counts({ additions, deletions }: { additions: number; deletions: number }): ReactNode {
  return (
    <span className="counts row fixed">
      {additions > 0 && <span className="ok">+{additions.toLocaleString("en")}</span>}
      {deletions > 0 && <span className="bad">−{deletions.toLocaleString("en")}</span>}
    </span>
  );
}

/** Nothing for what took no time worth reading. */
export function Duration({ ms }: { ms: number | null | undefined }): ReactNode {
  return ms && ms >= 50 ? <small className="fixed">{formatDuration(ms)}</small> : null;
}

export function UnsavedMark(): ReactNode {
  return <span className="badge wait">Unsaved</span>;
}

/** For a finding of the doctor's, or of a runner's test. */
export function VerdictMark({ verdict }: { verdict: Diagnosis["verdict"] }): ReactNode {
  if (verdict === "ok") return <Check className="ok" aria-label="Fine" />;
  return verdict === "problem" ? (
    <X className="bad" aria-label="Problem" />
  ) : (
    <Info className="dim" aria-label="Note" />
  );
}
