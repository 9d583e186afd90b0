import pLimit from "p-limit";
import { VibeError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { readOutput } from "../system/read-output.ts";
import { NO_HOOKS, NO_MAINTENANCE, type Git } from "./git.ts";
import { commitOfRef } from "./repository.ts";

const OPTIONS = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-prune"];
const ATTEMPTS = 3;

/** By repository and ref. The runs of a race all fetch the same one at once. */
const turns = new Map<string, ReturnType<typeof pLimit>>();

export interface Fetch {
  /** A remote's name, or an address. */
  remote: string;
  /** Full names, there and here. */
  from: string;
  to: string;
  /** The run that it is for, so that recovery can stop it. */
  uuid?: string;
  signal?: AbortSignal;
}

/** Fetches one ref, with no hook and no terminal to ask at. Gives its commit, or undefined if the remote has no such ref. */
export function fetchRef(git: Git, fetch: Fetch): Promise<string | undefined> {
  const key = `${git.cwd} ${fetch.to}`;
  const inTurn = turns.get(key) ?? pLimit(1);
  turns.set(key, inTurn);
  return inTurn(() => attemptFetch(git, fetch, ATTEMPTS));
}

export function fetchBranch(
  git: Git,
  remote: string,
  branch: string,
  more: Pick<Fetch, "uuid" | "signal"> = {},
): Promise<string | undefined> {
  return fetchRef(git, { ...more, remote, from: `refs/heads/${branch}`, to: `refs/remotes/${remote}/${branch}` });
}

async function attemptFetch(git: Git, fetch: Fetch, attempts: number): Promise<string | undefined> {
  const { remote, from, to, uuid = "fetch", signal } = fetch;
  const args = [...NO_HOOKS, ...NO_MAINTENANCE, "fetch", ...OPTIONS, "--", remote, `+${from}:${to}`];
  const plan = { command: "git", args, cwd: git.cwd, env: { ...git.env, LC_MESSAGES: "C", LANGUAGE: "C" } };
  const { exit, stderr } = await readOutput(plan, { chore: uuid, timeoutMs: LIMITS.fetchMs, signal });
  if (exit.code === 0) return (await commitOfRef(git, to)) ?? undefined;
  if (stderr.includes("couldn't find remote ref")) return undefined;
  // Another git was fetching the same branch.
  if (stderr.includes("cannot lock ref") && attempts > 1) return attemptFetch(git, fetch, attempts - 1);
  throw new VibeError(
    "unreachable",
    `git could not fetch from ${remote}: ${stderr.trim() || `it ${exit.description}.`}`,
  );
}
