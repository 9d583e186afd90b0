import { meanwhileStep } from "../../engine/contract/decide.ts";
import { messageOf } from "../../engine/contract/errors.ts";
import type { Envelope } from "../../engine/contract/events.ts";
import { applyEvent } from "../../engine/contract/fold.ts";
import type { Input } from "../../engine/contract/operations.ts";
import { hasWon } from "../../engine/contract/race.ts";
import { isActive, isAtGate, isWorking, type Run } from "../../engine/contract/run.ts";
import { Wakeup } from "../../engine/system/wakeup.ts";
import type { Context } from "../context.ts";
import { EXIT, EXIT_BY_STATUS } from "../exit-codes.ts";
import { printJson, warn } from "../terminal/print.ts";
import { RaceView } from "./race-view.ts";
import { offerToDiscardRivals } from "./rivals.ts";
import { leaveWatched } from "./watch.ts";

const LOOK_MS = 1000;

export interface RaceOptions {
  /** Whether to stay at the gates until one run has won. */
  wait?: boolean;
  onApplied?: (runs: Run[]) => void;
}

/** Starts a race, and follows all of its runs in this process. */
export async function driveRace(
  context: Context,
  input: Input<"race">,
  { wait = false, onApplied }: RaceOptions,
): Promise<void> {
  const hosted = await context.project();
  const seam = hosted.seam("cli", context.insideRun);
  const created = await seam.call("race", input);
  onApplied?.(created);

  const shown = new Map<string, Run>();
  const runs = (): Run[] => created.map((run) => shown.get(run.id) ?? run);
  const leave = new AbortController();
  const changed = new Wakeup();
  const handlers = {
    terminate: (): void => leave.abort(),
    interrupt(): void {
      const cancels = hosted
        .working()
        .map(({ id }) => seam.call("cancel", { run: id }).catch((error: unknown) => warn(messageOf(error))));
      void Promise.all(cancels).then(() => leave.abort());
    },
  };
  context.signals.handle(handlers);
  const view = context.json ? undefined : new RaceView({ context, seam, runs, handlers, asksForWinner: wait });

  function show(id: string, envelopes: Envelope[]): void {
    for (const envelope of envelopes) {
      const before = shown.get(id);
      const run = applyEvent(before, envelope);
      shown.set(id, run);
      if (view) view.event(envelope, run, before);
      else printJson(envelope);
    }
    changed.ring();
  }

  /** What was shown lags behind what this host does, so the host is asked too. */
  function isOver(): boolean {
    const held = runs().filter(({ id }) => hosted.owns(id));
    if (held.some((run) => isWorking(run) || meanwhileStep(run)) || hosted.working().length > 0) return false;
    return !wait || !held.some(isActive) || runs().some(hasWon);
  }

  const following = created.map(async ({ id }) => {
    for await (const envelopes of seam.subscribe(id, 0, leave.signal)) show(id, envelopes);
  });
  const followed = Promise.all(following).finally(() => leave.abort());
  followed.catch(() => {});
  while (!leave.signal.aborted && !isOver()) {
    await view?.caughtUp();
    await changed.sleep(LOOK_MS, leave.signal);
  }
  leave.abort();
  await followed;
  if (hosted.working().length > 0) await context.close();
  for (const { id } of created) {
    const rest = (): Promise<Envelope[]> => seam.call("events", { run: id, after: shown.get(id)?.seq ?? 0 });
    for (let envelopes = await rest(); envelopes.length > 0; envelopes = await rest()) show(id, envelopes);
  }
  await leaveWatched(context, runs());
  await view?.finish();
  const winner = runs().find(hasWon);
  if (winner) await offerToDiscardRivals(context, winner);
  process.exitCode = winner ? EXIT_BY_STATUS[winner.status] : exitCodeOf(runs());
}

function exitCodeOf(runs: Run[]): number {
  if (runs.some(({ status }) => status === "cancelled")) return EXIT.cancelled;
  if (runs.some((run) => isAtGate(run) || run.status === "paused")) return EXIT.waiting;
  return Math.max(...runs.map(({ status }) => EXIT_BY_STATUS[status]));
}
