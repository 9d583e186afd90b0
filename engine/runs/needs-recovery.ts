import { detourOf, unfinishedStage } from "../contract/decide.ts";
import { openTrialOf } from "../contract/parts/evidence.ts";
import { hasIdleAgent } from "../contract/parts/session.ts";
import { isWorking, type Run } from "../contract/run.ts";
import { workFor } from "../workflows/all.ts";

export const NOT_SAVED = "The run stopped because its log could not be written.";

/** For a run that nobody holds: whether its log still speaks of a process that is gone. */
export async function needsRecovery(run: Run, dataDir: string): Promise<boolean> {
  if (isWorking(run) || hasIdleAgent(run) || openTrialOf(run) !== null) return true;
  const stage = run.status === "done" ? unfinishedStage(run) : detourOf(run);
  return stage !== undefined && !(await workFor(stage)).recovery?.isAlive?.(run, dataDir);
}
