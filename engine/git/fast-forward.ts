// Moving the base, which is the one thing that Vibe does to the user's checkout.
import { accessSync, constants, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ifExists, linkStatsOf } from "../system/files.ts";
import { system } from "../system/os/index.ts";
import type { ProcessEntry } from "../system/os/operating-system.ts";
import { listProcesses } from "../system/process-table.ts";
import type { LaunchPlan } from "../system/supervisor.ts";
import { changedEntries, GITLINK, writesFile, type EntryChange } from "./diff.ts";
import { commonDirOf } from "./git-dirs.ts";
import { Git, NO_HOOKS, NO_MAINTENANCE } from "./git.ts";
import { looseFiles } from "./loose-files.ts";
import { parentsOf, PathSet } from "./path-set.ts";
import { tipOf } from "./repository.ts";
import { checkoutOf } from "./worktree.ts";

const LANDING_VARIABLE = "VIBE_LANDING";
const FAST_FORWARD = "--ff-only";
const POLL_MS = 50;
/** The reflog is the one witness of where the base moved from, and a bare repository keeps none by default. */
const CONFIG = ["-c", "core.logAllRefUpdates=true", "-c", "core.quotePath=false", ...NO_MAINTENANCE];

/** A move of the branch `base` from `tip` to its child `commit`. */
export interface Move {
  base: string;
  tip: string;
  commit: string;
}

export type FastForward = { plan: LaunchPlan } | { inTheWay: string[] } | { unwritable: string[] } | "moved";

/**
 * How to move the base forward, or why it can't be. Where the base is checked out, git updates the files there and
 * refuses to touch an edited or ignored one.
 *
 * @param key Names this base in this project, for `awaitFastForwards`.
 * @param cleared Edits that will have made way by then.
 */
export async function planFastForward(
  project: Git,
  { base, tip, commit }: Move,
  key: string,
  cleared: string[] = [],
): Promise<FastForward> {
  const [checkout, now] = await Promise.all([checkoutOf(project, base), tipOf(project, base)]);
  // git would also go forward from an older commit, and so bring back those that the user has just dropped.
  if (now !== tip) return "moved";
  const launch = { command: "git", env: { ...project.env, [LANDING_VARIABLE]: key } };
  const config = [...CONFIG, "-c", landingSetting(key)];
  if (!checkout) {
    // Unlike update-ref, fetch refuses a branch that is in the middle of a rebase.
    const options = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
    const args = [...config, "fetch", ...options, ".", `${commit}:refs/heads/${base}`];
    return { plan: { ...launch, cwd: project.cwd, args } };
  }
  const user = new Git(checkout, project.env);
  const [entries, deleted] = await Promise.all([changedEntries(project, tip, commit), deletedIn(user)]);
  const paths = entries.map(({ path }) => path);
  for (const path of cleared) deleted.delete(path);
  // Outside submodules, the one edit that git would overwrite is a deletion.
  const inTheWay = [...paths.filter((path) => deleted.has(path)), ...(await lostWithSubmodules(user, entries))];
  if (inTheWay.length > 0) return { inTheWay };
  // git finds that out only as it writes, with other files written already.
  const unwritable = [...new Set(paths.map((path) => nearestFolder(checkout, path)))].filter(
    (folder) => !isWritable(folder),
  );
  if (unwritable.length > 0) return { unwritable };
  const options = [
    FAST_FORWARD,
    "--quiet",
    "--no-overwrite-ignore",
    "--no-autostash",
    "--no-squash",
    "--no-verify-signatures",
  ];
  return { plan: { ...launch, cwd: checkout, args: [...config, "merge", ...options, commit] } };
}

/** It means nothing to git. It names the landing on the command line, for a system that may hide the variable. */
function landingSetting(key: string): string {
  return `vibe.landing=${key}`;
}

export async function deletedIn(checkout: Git): Promise<Set<string>> {
  return new Set(await checkout.fields(["ls-files", "-z", "--deleted"]));
}

/** To put a file in a submodule's place, git deletes it with all that is in it, and asks nothing. */
async function lostWithSubmodules(checkout: Git, entries: EntryChange[]): Promise<string[]> {
  const files = new PathSet(entries.filter(writesFile).map(({ path }) => path));
  const replaced = entries.flatMap(({ path, oldMode }) => (oldMode === GITLINK && files.covers(path) ? path : []));
  if (replaced.length === 0) return [];
  const histories = replaced
    .map((path) => `${path}/.git`)
    .filter((path) => linkStatsOf(join(checkout.cwd, path))?.isDirectory());
  const doomed = new PathSet(replaced);
  // Commits and stashes stand under the submodule's own path, and are safe wherever its git folder is.
  const loose = (await looseFiles(checkout)).filter(({ path }) => doomed.covers(path) && !replaced.includes(path));
  return [...histories, ...loose.map(({ path }) => path)];
}

function nearestFolder(checkout: string, path: string): string {
  const folders = parentsOf(path).map((parent) => join(checkout, parent));
  // With the dot, a file that is to make way for a folder doesn't count as one.
  return folders.findLast((folder) => existsSync(`${folder}/.`)) ?? checkout;
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The files that a refused fast-forward lists, which it indents in every language. */
export function filesNamedIn(output: string): string[] {
  return output.split("\n").flatMap((line) => (line.startsWith("\t") ? [line.trim()] : []));
}

/** Waits for any fast-forward that outlived its host. Stopping one would leave the user's checkout half written. */
export async function awaitFastForwards(key: string, signal: AbortSignal): Promise<void> {
  const isMove = ({ value, words }: ProcessEntry): boolean =>
    value === key
      ? // What a hook leaves running inherits the variable, and must not be waited for.
        words().some((word) => word === FAST_FORWARD || word === "--no-write-fetch-head")
      : system.processes.hidesEnvironments && words().includes(landingSetting(key));
  const isRunning = async (): Promise<boolean> => (await listProcesses(LANDING_VARIABLE, "all")).some(isMove);
  while (await isRunning()) await sleep(POLL_MS, undefined, { signal });
}

/**
 * git has no fast-forward that insists on where it starts. If the base was set back in the instant before this one, it
 * is set back again. True if it was.
 */
export async function setBackIfMisplaced(project: Git, { base, tip, commit }: Move): Promise<boolean> {
  const reflog = ifExists(() => readFileSync(join(commonDirOf(project.cwd) ?? "", "logs/refs/heads", base), "utf8"));
  const moves = (reflog ?? "")
    .trimEnd()
    .split("\n")
    .map((line) => line.split(" "));
  // Only the first move to the commit is Vibe's. A later one is the user's, going back to it.
  const [from = tip, to] = moves.find((move) => move[1] === commit) ?? [];
  if (to !== commit || from === tip || /^0+$/.test(from) || (await tipOf(project, base)) !== commit) return false;
  const checkout = await checkoutOf(project, base);
  if (checkout) await new Git(checkout, project.env).run([...NO_HOOKS, "reset", "--quiet", "--keep", from]);
  else await project.run([...NO_HOOKS, "update-ref", `refs/heads/${base}`, from, commit]);
  return true;
}

/** The commit in which the base holds one that landed, known by its trailer if it was amended or rebased since. */
export async function findLanded(git: Git, { base, tip, commit }: Move, trailer: string): Promise<string | undefined> {
  const now = await tipOf(git, base);
  if (!now || now === commit) return now ?? undefined;
  const range = ["--ignore-missing", now, `^${tip}`, "--"];
  if ((await git.lines(["rev-list", ...range])).includes(commit)) return commit;
  return (await git.text(["rev-list", "--max-count=1", "--fixed-strings", `--grep=${trailer}`, ...range])) || undefined;
}
