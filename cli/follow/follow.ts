import { meanwhileStep } from "../../engine/contract/decide.ts";
import { messageOf } from "../../engine/contract/errors.ts";
import type { Envelope } from "../../engine/contract/events.ts";
import { applyEvent } from "../../engine/contract/fold.ts";
import { hasIdleAgent } from "../../engine/contract/parts/session.ts";
import { hasWon } from "../../engine/contract/race.ts";
import { isActive, isAtGate, isWorking, type Approval, type Run } from "../../engine/contract/run.ts";
import type { HostedProject } from "../../engine/host/hosted-project.ts";
import { setV8Flags } from "../../engine/system/code-cache.ts";
import type { Context } from "../context.ts";
import { EXIT_BY_STATUS } from "../exit-codes.ts";
import type { SignalHandlers } from "../signals.ts";
import { printJson, warn } from "../terminal/print.ts";
import { offerToDiscardRivals } from "./rivals.ts";
import { RunView, type View } from "./run-view.ts";
import { leaveWatched } from "./watch.ts";

export interface Following {
  hosted: HostedProject;
  /** The run before the command, whose later events are shown. Missing for a new run. */
  before?: Run;
  /** The run as the command left it. */
  after: Run;
  /** Whether to stay for a decision at a gate. */
  wait: boolean;
  /** With `--json`, for a command that prints something other than events. */
  isSilent?: boolean;
  /** Answers approvals in place of a person, once the evidence for them is in. */
  decide?: (approval: Approval) => Promise<unknown>;
}

/**
 * Streaming makes much garbage and keeps little. V8 would grow its young generation by tens of MiB, and let the old one
 * reach four times what is live before collecting it.
 */
const SMALL_HEAP = "--semi-space-growth-factor=1 --heap-growing-percent=50";

const JSON_VIEW: View = { event: (envelope) => printJson(envelope), caughtUp: async () => {}, finish: async () => {} };

/** Shows a run that this process drives, or has set going, until it stops. Then lets go of it, and sets the exit code. */
export async function follow(
  context: Context,
  { hosted, before, after, wait, isSilent, decide }: Following,
): Promise<Run> {
  void setV8Flags(SMALL_HEAP);
  const seam = hosted.seam("cli", context.insideRun);
  const leave = new AbortController();
  const isElsewhere = before !== undefined && hasIdleAgent(before) && !hosted.owns(after.id);
  let latest = after;
  let cancelling: Promise<unknown> | undefined;
  const isCancelling = (): boolean => cancelling !== undefined;
  const handlers: SignalHandlers = {
    terminate: () => leave.abort(),
    interrupt: () => {
      if (!(isElsewhere ? isWorking(latest) : hosted.working().some(({ id }) => id === after.id))) return leave.abort();
      cancelling ??= seam.call("cancel", { run: after.id }).catch((error: unknown) => warn(messageOf(error)));
    },
  };
  context.signals.handle(handlers);
  process.stdout.once("error", () => {
    if (!hosted.owns(after.id)) return;
    warn(`The output was closed, so ${after.id} stops here. Next: ${context.suggest(`show ${after.id}`)}`);
  });
  const view = context.json
    ? { ...JSON_VIEW, ...(isSilent && { event: (): void => {} }) }
    : new RunView({ context, seam, run: after, handlers, hints: !decide, isCancelling });
  let shown = before;

  function show(envelopes: Envelope[]): Run {
    // One write for the batch.
    process.stdout.cork();
    process.nextTick(() => process.stdout.uncork());
    for (const envelope of envelopes) {
      const earlier = shown;
      shown = applyEvent(earlier, envelope);
      view.event(envelope, shown, earlier);
    }
    return shown ?? after;
  }

  /** True if it left the run at a stop, from where any later event is another process's doing. */
  async function watch(): Promise<boolean> {
    for await (const envelopes of seam.subscribe(after.id, before?.seq ?? 0, leave.signal)) {
      const run = show(envelopes);
      if (run.seq < after.seq) continue;
      latest = run;
      if (isElsewhere && !isActive(run)) return true;
      if (isAtGate(run) && !wait) {
        // The gate is open meanwhile, and an answer from elsewhere ends the wait.
        if (meanwhileStep(run) && hosted.owns(run.id)) continue;
        if (await hosted.leaveAtGate(run.id)) return true;
        continue;
      }
      await view.caughtUp(run);
      if (decide && run.approvals[0] && !meanwhileStep(run)) await decide(run.approvals[0]);
    }
    return false;
  }

  async function showTheRest(): Promise<Run> {
    const envelopes = await seam.call("events", { run: after.id, after: shown?.seq ?? 0 });
    const run = show(envelopes);
    if (envelopes.length > 0) return showTheRest();
    // A log that can't be written, as on a full disk, doesn't say how the run ended.
    return isWorking(run) ? seam.call("show", { run: run.id }) : run;
  }

  if (!isElsewhere) void hosted.released(after.id).then(() => leave.abort());
  const leftAtGate = await watch();
  if (hosted.owns(after.id)) await context.close();
  const run = leftAtGate && shown ? shown : await showTheRest();
  await leaveWatched(context, [run]);
  await view.finish(run);
  process.exitCode = EXIT_BY_STATUS[run.status];
  if (hasWon(run)) await offerToDiscardRivals(context, run);
  return run;
}
