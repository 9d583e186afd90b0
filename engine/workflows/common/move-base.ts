// Moving the base forward by one commit, which a landing and an undo both do.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, VibeError } from "../../contract/errors.ts";
import type { Uncommitted } from "../../contract/events.ts";
import { listNames } from "../../contract/wording.ts";
import { changedPaths } from "../../git/diff.ts";
import { filesNamedIn, findLanded, planFastForward, setBackIfMisplaced, type Move } from "../../git/fast-forward.ts";
import type { Git } from "../../git/git.ts";
import { undoHalfWritten } from "../../git/half-written.ts";
import { PathSet } from "../../git/path-set.ts";
import { afterClearing, editsToReplace } from "../../git/replace-edits.ts";
import { tipOf } from "../../git/repository.ts";
import type { Snapshot } from "../../git/snapshot.ts";
import { MARK_VARIABLE } from "../../system/process-tree.ts";
import { runToCompletion } from "../../system/supervisor.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const CONFIRM_ATTEMPTS = 3;
const CONFIRM_PAUSE_MS = 100;

/** What the user does once they have cleared an obstacle. */
const RETRIES = { landing: "resume", undo: "try again" };

export interface Mover {
  /** Of the claim on the base, which the caller holds. */
  key: string;
  purpose: keyof typeof RETRIES;
  /** Uncommitted edits that the new commit takes the place of, as far as they are still the same. */
  taken?: Snapshot;
  /** Logs that the base is about to move. False holds it back. */
  begin: (replaces?: Uncommitted) => Promise<boolean>;
  /** Logs whether it did, by `confirmMove`. True if so. */
  settle: () => Promise<boolean>;
}

/** Gives what kept the base from moving, if the user must clear it. Undefined if it moved, or if its tip is now another. */
export async function moveBase(
  { journal, git }: Workspace,
  move: Move,
  { key, purpose, taken, begin, settle }: Mover,
): Promise<VibeError | undefined> {
  const retry = RETRIES[purpose];
  const refusal = (problem: string, remedy: string): VibeError =>
    new VibeError("wrong_state", `${problem}. ${remedy}, then ${retry}. Nothing of yours was touched.`);
  const inTheWay = (files: string[]): VibeError =>
    refusal(`Your uncommitted changes are in the way: ${listNames(files)}`, "Commit, stash or move them");
  const edits = taken && (await editsToReplace(git, move.base, move.tip, taken));
  // Unmarked, since the move must outlive its host.
  const way = await planFastForward(git.without(MARK_VARIABLE), move, key, edits?.paths);
  if (way === "moved") return undefined;
  if ("inTheWay" in way) return inTheWay(way.inTheWay);
  if ("unwritable" in way) {
    return refusal(
      `The change has files in ${listNames(way.unwritable)}, which can't be written to`,
      "Make it writable",
    );
  }
  const replaces = edits?.replaces;
  // git would find these only after the edits had made way.
  const written = new PathSet(replaces ? await changedPaths(git, move.tip, move.commit) : []);
  const others = edits?.others.filter((path) => written.collidesWith(path)) ?? [];
  const obstacles = new Set([...others, ...(edits?.displaced ?? [])]);
  if (obstacles.size > 0) return inTheWay([...obstacles]);
  if (!(await begin(replaces))) return undefined;
  const outputFile = join(journal.folder.traces, `${purpose}.txt`);
  const exit = await runToCompletion(replaces ? afterClearing(way.plan, move.tip, replaces) : way.plan, outputFile);
  await journal.secrets.maskFile(outputFile);
  if ((await settle()) || (await tipOf(git, move.base)) !== move.tip) return undefined;

  const output = readFileSync(outputFile, "utf8").trim() || `git ${exit.description}.`;
  const files = filesNamedIn(output);
  if (files.length > 0) return inTheWay(files);
  return new VibeError("git_failed", `git could not move ${move.base}. Clear the cause, then ${retry}.\n\n${output}`);
}

/**
 * The commit in which the base holds a move that was begun. If it doesn't, the user's checkout is rid of any part of it.
 * Nothing is believed but git, and what git can't say now is an error, never a no.
 */
export async function confirmMove(git: Git, move: Move & { at: string }, trailer: string): Promise<string | undefined> {
  const landed = await patiently(() => findLanded(git, move, trailer));
  if (landed) return (await patiently(() => setBackIfMisplaced(git, move))) ? undefined : landed;
  await undoHalfWritten(git, move, move.at).catch((error: unknown) => {
    const message = `${move.base} did not move, but its checkout holds a part of the change that could not be taken out.`;
    throw new VibeError("git_failed", `${message} ${messageOf(error)}`);
  });
  return undefined;
}

async function patiently<Result>(ask: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt += 1) {
    try {
      return await ask();
    } catch (error) {
      if (attempt === CONFIRM_ATTEMPTS) throw error;
      await sleep(CONFIRM_PAUSE_MS);
    }
  }
}
