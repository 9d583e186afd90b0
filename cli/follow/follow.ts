import { messageOf } from "../../engine/contract/errors.ts";
import type { Envelope } from "../../engine/contract/events.ts";
import { applyEvent } from "../../engine/contract/fold.ts";
import { isActive, isAtGate, isWorking, type Approval, type Run } from "../../engine/contract/run.ts";
import type { RunManager } from "../../engine/runs/manager.ts";
import type { Context } from "../context.ts";
import { EXIT_BY_STATUS } from "../exit-codes.ts";
import type { SignalHandlers } from "../signals.ts";
import { printJson, warn } from "../terminal/print.ts";
import { RunView, type View } from "./run-view.ts";

export interface Following {
  manager: RunManager;
  /** The run before the command, whose later events are shown. Missing for a new run. */
  before?: Run;
  /** The run as the command left it. */
  after: Run;
  /** Whether to stay for a decision at a gate. */
  wait: boolean;
  /** Answers approvals in place of a person. */
  decide?: (approval: Approval) => Promise<unknown>;
}

const JSON_VIEW: View = { event: printJson, caughtUp: async () => {}, finish: async () => {} };

/** Shows a run that this process drives until it stops. Then closes the host, and sets the exit code. */
export async function follow(context: Context, { manager, before, after, wait, decide }: Following): Promise<Run> {
  const seam = manager.seam("cli");
  const leave = new AbortController();
  const isWorkingHere = (): boolean => manager.working().some(({ id }) => id === after.id);
  const handlers: SignalHandlers = {
    terminate: () => leave.abort(),
    interrupt: () => {
      if (!isWorkingHere()) return leave.abort();
      cancelling ??= seam.call("cancel", { run: after.id }).catch((error: unknown) => warn(messageOf(error)));
    },
  };
  context.signals.handle(handlers);
  const view = context.json ? JSON_VIEW : new RunView({ context, seam, run: after, handlers, hints: !decide });
  let cancelling: Promise<unknown> | undefined;
  let shown = before;

  function show(envelopes: Envelope[]): Run {
    for (const envelope of envelopes) {
      shown = applyEvent(shown, envelope);
      view.event(envelope, shown);
    }
    return shown ?? after;
  }

  for await (const envelopes of seam.subscribe(after.id, before?.seq ?? 0, leave.signal)) {
    const run = show(envelopes);
    if (run.seq < after.seq) continue;
    // Another process may already have set the run going again, and leaving now would interrupt it.
    if ((!isActive(run) || (isAtGate(run) && !wait)) && !isWorkingHere()) break;
    await view.caughtUp(run);
    if (decide && run.approvals[0]) await decide(run.approvals[0]);
  }
  if (shown?.status === "done") await manager.released(after.id);
  await context.close();

  // Closing the host adds events of its own to a run that was working.
  const run = show(await seam.call("events", { run: after.id, after: shown?.seq ?? 0, limit: 10_000 }));
  await view.finish(run);
  process.exitCode = EXIT_BY_STATUS[isWorking(run) ? "interrupted" : run.status];
  return run;
}
