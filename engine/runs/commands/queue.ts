// What a person can do to a message that the agent hasn't got yet.
import { requireAllowed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import type { Parsed } from "../../contract/operations.ts";
import { queue } from "../../contract/parts/queue.ts";
import { isInTurn, isSteerable } from "../../contract/parts/session.ts";
import { STOPPED } from "../../contract/pause.ts";
import { canResume, isWorking, type Run } from "../../contract/run.ts";
import { queuedMessages } from "../../contract/timeline/timeline.ts";
import { pause } from "../../contract/transitions.ts";
import { listNames } from "../../contract/wording.ts";
import type { CommandContext } from "../../workflows/work.ts";

export async function editMessage(
  { workspace, by, log }: CommandContext,
  { message, text }: Parsed<"editMessage">,
): Promise<void> {
  requireQueued(workspace.journal.run, message);
  return log({ type: "message_edited", message, by, text });
}

/** A turn that was to be for this message alone is called off, and a run that a person had stopped is stopped again. */
export async function withdrawMessage(
  { workspace: { journal }, by, log, stop }: CommandContext,
  { message }: Parsed<"withdrawMessage">,
): Promise<void> {
  const { run } = journal;
  requireQueued(run, message);
  const staysStopped = queue.stateOf(run).is_halted && queuedMessages(run).length === 1;
  if (isWorking(run) && (staysStopped || (run.queue.length === 1 && isBetweenTurns(run)))) await stop("agent");
  const stopping = staysStopped && isWorking(journal.run) ? pause(journal.run, "stopped", STOPPED) : [];
  return log({ type: "message_withdrawn", message, by }, ...stopping);
}

/** A stopped run is resumed, as it is by a new message. */
export async function hurryMessage(
  { workspace: { journal }, by, log, stop }: CommandContext,
  { message }: Parsed<"hurryMessage">,
): Promise<void> {
  requireQueued(journal.run, message);
  if (!canResume(journal.run)) return log({ type: "message_hurried", message, by });
  requireAllowed(journal.run, "resume");
  await stop("agent");
  return log({ type: "message_hurried", message, by }, { type: "run_queued" });
}

function isBetweenTurns(run: Run): boolean {
  return (run.phase === "build" || run.phase === "answer") && !isInTurn(run);
}

function requireQueued(run: Run, id: string): void {
  const waiting = run.status === "done" ? [] : queuedMessages(run).filter(({ now }) => !(now && isSteerable(run)));
  if (waiting.some((message) => message.id === id)) return;
  const others = waiting.length > 0 ? ` These still wait: ${listNames(waiting.map((message) => message.id))}.` : "";
  throw new VibeError(
    "wrong_state",
    `Run ${run.id} has no queued message ${id}. The agent may have it already.${others}`,
  );
}
