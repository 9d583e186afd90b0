import { z } from "zod";
import { findAgent } from "../../agents/registry.ts";
import { exhaustedPart } from "../../contract/budget.ts";
import { requireAllowed } from "../../contract/decide.ts";
import { turnFrom } from "../../contract/due.ts";
import { VibeError } from "../../contract/errors.ts";
import type { NewEvent } from "../../contract/events.ts";
import type { Parsed } from "../../contract/operations.ts";
import { isHeldBack } from "../../contract/parts/order.ts";
import { wrongState } from "../../contract/parts/part.ts";
import { STOPPED } from "../../contract/pause.ts";
import { isActive, isAtGate, isAtRest, isWorking, waitsItsTurn, type Run } from "../../contract/run.ts";
import { Budget } from "../../contract/settings.ts";
import { finish, pause, pauseFor, withdraw } from "../../contract/transitions.ts";
import { changeChoice } from "../../session/agent-choice.ts";
import { saveImages } from "../../store/attachments.ts";
import { requireRunnable } from "../../tasks/settings.ts";
import type { CommandContext } from "../../workflows/work.ts";
import { endOfWait } from "../../workflows/common/await-turn.ts";
import type { OwnerContext } from "./context.ts";
import { withComments } from "./decisions.ts";

const SKIPPABLE = new Set<Run["reason_code"]>(["scheduled", "after", "after_failed"]);

export async function resume(
  { project, workspace, by, log, stop }: OwnerContext,
  { agent, profile, model }: Parsed<"resume">,
): Promise<void> {
  const { run } = workspace.journal;
  const isChanged = Boolean(agent ?? profile ?? model);
  // Recovery may have just finished the landing that the caller wants to carry on.
  if ((isAtGate(run) || run.outcome === "merged" || run.reason_code === "subtasks") && !isChanged) return;
  if (isActive(run) && isChanged) {
    const advice = "To change its agent, profile or model, cancel it first. Its work is kept.";
    throw VibeError.fromBody(wrongState(run, advice, { action: "cancel", target: run.id }));
  }
  requireAllowed(run, "resume");
  const choice = isChanged ? changeChoice(project.dataDir, run.settings, { agent, profile, model }) : undefined;
  if (choice) await requireRunnable(project, { ...run.settings, ...choice });
  await stop("agent");
  // To name another agent is not to start a run before its turn.
  const skipsWait = isHeldBack(run) && SKIPPABLE.has(run.reason_code) && !isChanged;
  await log(...(skipsWait ? await endOfWait(workspace, by) : []), {
    type: "run_queued",
    ...choice,
    agent_name: choice && findAgent(project.dataDir, choice.agent).name,
  });
}

/** Leaves a stopped subtask for the host that watches to start, since the caller's process may be about to end. */
export async function requeue({ workspace: { journal }, log, stop }: CommandContext): Promise<void> {
  const { run } = journal;
  requireAllowed(run, run.status === "draft" ? "start" : "resume");
  await stop();
  await log({ type: "run_queued" }, ...pauseFor(journal.run, turnFrom(run.parent ?? "")));
}

export const Wake = z.object({ seq: z.int(), reason: z.string() });

/** From a watcher, which decided on the run as it was at `seq`. */
export async function wake(
  { workspace: { journal }, log }: CommandContext,
  { seq, reason }: z.infer<typeof Wake>,
): Promise<void> {
  if (journal.run.seq === seq && waitsItsTurn(journal.run)) await log({ type: "run_queued", reason });
}

export async function send(
  { workspace: { journal }, by, log, stop }: CommandContext,
  { text, images, comments, now }: Parsed<"send">,
): Promise<void> {
  requireAllowed(journal.run, "send");
  if (isAtRest(journal.run)) await stop("agent");
  const { run } = journal;
  const message = {
    message: journal.nextId("m"),
    kind: "follow_up",
    by,
    text: withComments(text, comments),
    now,
  } as const;
  const events: NewEvent[] = [{ type: "message_queued", ...message, images: saveImages(journal.folder, images) }];
  if (isAtGate(run)) events.push(...withdraw(run.approvals, "A follow-up was sent, so the change is not final."));
  if (isAtRest(run)) events.push({ type: "run_queued" });
  await log(...events);
}

export async function changeBudget(
  { workspace, by, log }: CommandContext,
  { run: _run, ...limits }: Parsed<"budget">,
): Promise<void> {
  const { run } = workspace.journal;
  requireAllowed(run, "budget");
  const given = Object.entries(limits).filter(([, limit]) => limit !== undefined);
  const all = Object.entries({ ...run.settings.budget, ...Object.fromEntries(given) });
  const budget: Budget = Object.fromEntries(all.filter(([, limit]) => limit !== null));
  const canGoOn = run.reason_code === "budget" && !exhaustedPart(run, budget);
  await log({ type: "budget_changed", budget, by }, ...(canGoOn ? [{ type: "run_queued" } as const] : []));
}

export async function stopTurn({ workspace: { journal }, log, stop }: CommandContext): Promise<void> {
  requireAllowed(journal.run, "stop");
  await stop("agent");
  // The turn may have ended just then, and the run come to rest by itself.
  if (isWorking(journal.run)) await log(...pause(journal.run, "stopped", STOPPED));
}

export async function cancel({ workspace, by, log, stop }: CommandContext): Promise<void> {
  await stop();
  const { run } = workspace.journal;
  if (run.status === "cancelled") return;
  requireAllowed(run, "cancel");
  await log(...finish(run, { status: "cancelled", by }));
  if (run.status === "interrupted" || run.reason_code?.startsWith("runner_")) await workspace.venue.reclaim();
}
