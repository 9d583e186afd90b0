// A landing takes the place of the uncommitted edits that its run began with. If it fails or is undone, they come back.
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Uncommitted } from "../contract/events.ts";
import { shellWord } from "../system/shell-word.ts";
import type { LaunchPlan } from "../system/supervisor.ts";
import { ABSENT, changedEntries, stagedEntries } from "./diff.ts";
import { Git, NO_HOOKS, NO_HOOKS_SETTING, PATHS_FROM_INPUT, pathspecs } from "./git.ts";
import { displacedBy } from "./on-disk.ts";
import { PathSet } from "./path-set.ts";
import { tipOf } from "./repository.ts";
import { withScratchIndex } from "./scratch-index.ts";
import { digestOf, NO_FILE, takeSnapshot, type Snapshot } from "./snapshot.ts";
import { statusOf } from "./status.ts";
import { commitUnfiltered, restoreUnfiltered } from "./unfiltered.ts";
import { checkoutOf } from "./worktree.ts";

/**
 * Stages the edits, has git take those files back to the tip, and then runs the command in the remaining arguments. git
 * refuses if a file has changed in the meantime.
 */
const SCRIPT = [
  `hookless() { git -c ${shellWord(NO_HOOKS_SETTING)} -c submodule.recurse=false "$@"; }`,
  `hookless read-tree -m -i "$1" "$2" && { hookless update-index -q --refresh; hookless read-tree -m -u "$2" "$3"; } && shift 3 && exec git "$@"`,
].join("; ");

interface Edits {
  replaces?: Uncommitted;
  /** Those that are still as they were taken. */
  paths: string[];
  others: string[];
  /** Other files, even ignored ones, that git would delete to take those paths back to the tip. */
  displaced: string[];
}

/** The checkout's uncommitted edits. Undefined if the base isn't checked out. */
export async function editsToReplace(
  project: Git,
  base: string,
  tip: string,
  taken: Snapshot,
): Promise<Edits | undefined> {
  const folder = await checkoutOf(project, base);
  if (!folder) return undefined;
  const git = new Git(folder, project.env);
  const [status, staged] = await Promise.all([statusOf(git, new PathSet([])), stagedEntries(git, tip)]);
  const stagedSince = await Promise.all(
    [taken.staged, taken.commit].map(
      async (commit) => new Set((await stagedEntries(git, commit)).map(({ path }) => path)),
    ),
  );
  // What was staged since, and is in neither the file nor the snapshot, would exist nowhere.
  const atRisk = new Set(
    staged.map(({ path }) => path).filter((path) => stagedSince.every((paths) => paths.has(path))),
  );
  const digests = new Map(taken.files.map((path, index) => [path, taken.digests[index]]));
  const isAsTaken = (path: string): boolean =>
    digests.has(path) &&
    digests.get(path) === digestOf(folder, path) &&
    !atRisk.has(path) &&
    !status.unmerged.has(path);
  const paths = status.changed.filter(isAsTaken);
  const replaced = new Set(paths);
  const others = status.changed.filter((path) => !replaced.has(path));
  const displaced = [...new Set(paths.flatMap((path) => displacedBy(folder, path)))].filter(
    (path) => !replaced.has(path),
  );
  if (paths.length === 0) return { paths, others, displaced };
  const now = await takeSnapshot(git, tip, { changed: paths });
  const bytes = await commitUnfiltered(git, tip, now.commit);
  // A file that was saved just now must not pass for the one that was taken.
  if (!paths.every(isAsTaken)) return editsToReplace(project, base, tip, taken);
  return { replaces: { files: now.commit, index: now.staged, bytes }, paths, others, displaced };
}

/** The fast-forward, after the edits have made way for it. It is one process, which outlives its host as a whole. */
export function afterClearing(plan: LaunchPlan, tip: string, { files, index }: Uncommitted): LaunchPlan {
  return {
    ...plan,
    args: ["-c", `alias.vibe-land=!land() { ${SCRIPT}; }; land`, "vibe-land", index, files, tip, ...plan.args],
  };
}

/**
 * Gives the base's checkout these edits, uncommitted, if the base is at `tip`. It writes only files that are as `tip`
 * has them, so nothing can be lost, and it is safe to repeat. False if the base is elsewhere, or other files are in
 * the way of some.
 */
export async function putBack(
  project: Git,
  base: string,
  tip: string,
  { files, index, bytes }: Uncommitted,
): Promise<boolean> {
  const folder = await checkoutOf(project, base);
  if (!folder || (await tipOf(project, base)) !== tip) return false;
  const git = new Git(folder, project.env);
  const wanted = await changedEntries(git, tip, files);
  const now = await takeSnapshot(git, tip, { changed: wanted.map(({ path }) => path) });
  const edited = new Set(now.files);
  const missing = wanted.filter(
    ({ path, mode }) => !edited.has(path) || (mode !== ABSENT && digestOf(folder, path) === NO_FILE),
  );
  for (const { path, mode } of missing) if (mode === ABSENT) rmSync(join(folder, path), { force: true });
  const toWrite = missing.filter(({ mode }) => mode !== ABSENT);
  const writable = toWrite.filter(({ path }) => displacedBy(folder, path).length === 0);
  const input = writable.map(({ path }) => `${path}\0`).join("");
  await withScratchIndex(git, files, (scratch) =>
    scratch.run([...NO_HOOKS, "checkout-index", "--force", "-z", "--stdin"], { input }),
  );
  if (bytes) await restoreUnfiltered(git, bytes, writable);

  // Only what the landing itself may have staged or unstaged is set as it was.
  const [sinceTip, sinceFiles] = await Promise.all([stagedEntries(git, tip), stagedEntries(git, files)]);
  const own = new Set(sinceTip.flatMap(({ path }) => (sinceFiles.some((entry) => entry.path === path) ? path : [])));
  const paths = wanted.map(({ path }) => path).filter((path) => !own.has(path));
  if (paths.length > 0)
    await git.run([...NO_HOOKS, "reset", "--quiet", ...PATHS_FROM_INPUT, index], { input: pathspecs(paths) });
  return writable.length === toWrite.length;
}
