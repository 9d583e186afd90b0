import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { listProcesses, processesWith, wordsOf } from "../system/process-table.ts";
import type { LaunchPlan } from "../system/supervisor.ts";
import { changedFiles } from "./diff.ts";
import { Git, NO_HOOKS, NO_MAINTENANCE } from "./git.ts";
import { checkoutOf, type Worktree } from "./worktree.ts";

const LANDING_VARIABLE = "VIBE_LANDING";
const FAST_FORWARD = "--ff-only";
const POLL_MS = 50;

export function trailerOf(uuid: string): string {
  return `Vibe-Run: ${uuid}`;
}

/** Detaches the worktree's HEAD at the base, so that the next commit there is the whole run squashed. */
export async function detachAt(worktree: Worktree, commit: string): Promise<void> {
  await worktree.git.run([...NO_HOOKS, "update-ref", "--no-deref", "HEAD", commit]);
}

export interface MissingHooks {
  configured: string;
  /** The same folder in the user's checkout, if it is there. */
  substitute: string | undefined;
}

/** A hooks folder that is ignored, as Husky's is, isn't in a new worktree, and git would skip it without a word. */
export async function missingHooks(project: Git, worktree: Worktree): Promise<MissingHooks | undefined> {
  const configured = await worktree.git.text(["config", "--path", "--get", "core.hooksPath"], { expect: [0, 1] });
  if (configured === "" || existsSync(resolve(worktree.path, configured))) return undefined;
  const substitute = resolve(project.cwd, configured);
  return { configured, substitute: existsSync(substitute) ? substitute : undefined };
}

/** The arguments of a commit with the user's identity, hooks and signing. */
export function squashArguments(messageFile: string, hooksFolder: string | undefined): string[] {
  const hooks = hooksFolder ? ["-c", `core.hooksPath=${hooksFolder}`] : [];
  return [...hooks, ...NO_MAINTENANCE, "commit", "--quiet", "--cleanup=whitespace", "--file", messageFile];
}

/**
 * How to move the base forward to a commit, or the files of the user's that are in the way. Where the base is checked
 * out, git updates the files there and refuses to touch an edited or ignored one.
 *
 * @param key Names this base in this project, for `awaitFastForwards`.
 */
export async function planFastForward(
  project: Git,
  { base, tip, commit, key }: { base: string; tip: string; commit: string; key: string },
): Promise<LaunchPlan | { inTheWay: string[] }> {
  const checkout = await checkoutOf(project, base);
  const launch = { command: "git", env: { ...project.env, [LANDING_VARIABLE]: key } };
  if (!checkout || !existsSync(checkout)) {
    // Unlike update-ref, fetch refuses a branch that is in the middle of a rebase.
    const options = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
    return {
      ...launch,
      cwd: project.cwd,
      args: [...NO_MAINTENANCE, "fetch", ...options, ".", `${commit}:refs/heads/${base}`],
    };
  }
  // The one edit that git would overwrite is a deletion.
  const deleted = new Set(await new Git(checkout, project.env).fields(["ls-files", "-z", "--deleted"]));
  const changed = deleted.size > 0 ? await changedFiles(project, tip, commit) : [];
  const inTheWay = changed.map(({ path, old_path }) => old_path ?? path).filter((path) => deleted.has(path));
  if (inTheWay.length > 0) return { inTheWay };
  const options = [
    FAST_FORWARD,
    "--quiet",
    "--no-overwrite-ignore",
    "--no-autostash",
    "--no-squash",
    "--no-verify-signatures",
  ];
  return {
    ...launch,
    cwd: checkout,
    args: ["-c", "core.quotePath=false", ...NO_MAINTENANCE, "merge", ...options, commit],
  };
}

/** The files that a refused fast-forward lists, which it indents in every language. */
export function filesNamedIn(output: string): string[] {
  return output.split("\n").flatMap((line) => (line.startsWith("\t") ? [line.trim()] : []));
}

/** Waits for any fast-forward that outlived its host. Stopping one would leave the user's checkout half written. */
export async function awaitFastForwards(key: string, signal: AbortSignal): Promise<void> {
  const isRunning = (): boolean =>
    processesWith(LANDING_VARIABLE, listProcesses()).some(
      // What a hook leaves running inherits the variable, and must not be waited for.
      ({ entry, value }) =>
        value === key && wordsOf(entry.pid).some((word) => word === FAST_FORWARD || word === "--no-write-fetch-head"),
    );
  while (isRunning()) await sleep(POLL_MS, undefined, { signal });
}

/** The commit in which the base holds one that landed, known by its trailer if it was amended or rebased since. */
export async function findLanded(
  git: Git,
  { base, since, commit, trailer }: { base: string; since: string; commit: string; trailer: string },
): Promise<string | undefined> {
  const range = [`${since}..refs/heads/${base}`, "--"];
  const commits = await git.text(["rev-list", ...range], { expect: [0, 128] });
  if (commits.includes(commit)) return commit;
  const search = ["rev-list", "--max-count=1", "--fixed-strings", `--grep=${trailer}`, ...range];
  return (await git.text(search, { expect: [0, 128] })) || undefined;
}
