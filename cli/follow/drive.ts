import type { Input, OperationName, Output } from "../../engine/contract/operations.ts";
import { hasIdleAgent } from "../../engine/contract/parts/session.ts";
import { isActive, isAtGate, isAtRest, type Run } from "../../engine/contract/run.ts";
import type { Context } from "../context.ts";
import { EXIT_BY_STATUS } from "../exit-codes.ts";
import { print, printJson } from "../terminal/print.ts";
import { printable } from "../terminal/printable.ts";
import { standing, suggestions } from "../views/status.ts";
import type { RaceOptions } from "./race.ts";
import { leaveWatched } from "./watch.ts";

/** The operations after which this process may be the one that drives the run. */
export type DrivingName = { [Name in OperationName]: Output<Name> extends Run ? Name : never }[OperationName];

interface DriveOptions {
  /** Whether to stay for a decision at a gate. */
  wait?: boolean;
  /** Said once the command is applied. */
  confirmation?: string;
  /** Whether the command has words of its own for a run that another process drives. */
  saysMore?: boolean;
  onApplied?: (run: Run) => void;
  /** The interface that the command came from. */
  by?: string;
}

/** Applies a command. If no other process drives the run, this one carries it on in the foreground. */
export async function drive<Name extends DrivingName>(
  context: Context,
  name: Name,
  input: Input<Name>,
  { wait = false, confirmation, saysMore = confirmation !== undefined, onApplied, by = "cli" }: DriveOptions = {},
): Promise<void> {
  const [hosted, { follow }] = await Promise.all([context.project(), import("./follow.ts")]);
  const seam = hosted.seam(by, context.insideRun);
  const target: Input<DrivingName> = input;
  const before = "run" in target ? await seam.call("show", { run: target.run }) : undefined;
  const after: Run = await seam.call(name, input).catch(async (error: unknown) => {
    // On its way to being refused, this process may have taken the run over and applied another's command.
    const working = hosted.working().find(({ id }) => id === before?.id);
    if (working) await follow(context, { hosted, before, after: working, wait: false });
    throw error;
  });
  onApplied?.(after);
  if (confirmation && !context.json) print([printable(confirmation)]);
  await carryOn(context, before, after, { wait, showsGate: name === "resume", saysMore });
}

/**
 * Follows a run that a command has left in this process's hands, and otherwise says how it stands.
 *
 * @param showsGate Whether to say so of a run that waits at a gate, too.
 * @param saysMore Whether the command has words of its own. None may end in silence.
 */
export async function carryOn(
  context: Context,
  before: Run | undefined,
  after: Run,
  { wait = false, showsGate = false, saysMore = false },
): Promise<void> {
  const [hosted, { follow }] = await Promise.all([context.project(), import("./follow.ts")]);
  const seam = await context.seam();
  // A host that only keeps the agent up wasn't driving the run, so this command still sees it to its next stop.
  const isSetGoing = before && isAtRest(before) && hasIdleAgent(before) && isActive(after);
  if (!before || hosted.owns(after.id) || isSetGoing) {
    await follow(context, { hosted, before, after, wait });
    return;
  }
  if (context.json && after.seq > before.seq) {
    const limit = Math.min(after.seq - before.seq, 10_000);
    for (const envelope of await seam.call("events", { run: after.id, after: before.seq, limit })) printJson(envelope);
  }
  await leaveWatched(context, [after]);
  if (isActive(after) && !(showsGate && isAtGate(after))) {
    if (!saysMore && !context.json)
      print([
        `${after.id} goes on in another Vibe.`,
        ...suggestions({ [`show ${after.id}`]: "see where it stands" }, context),
      ]);
    return;
  }
  if (!context.json) print(standing(after, context));
  process.exitCode = EXIT_BY_STATUS[after.status];
}

export async function race(context: Context, input: Input<"race">, options: RaceOptions): Promise<void> {
  await (await import("./race.ts")).driveRace(context, input, options);
}
