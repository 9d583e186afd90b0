import { describeCommit } from "./blame.ts";
import type { Git } from "./git.ts";
import { replay } from "./merge.ts";
import { VibeError } from "../contract/errors.ts";

export function undoTrailerOf(uuid: string): string {
  return `Vibe-Undo: ${uuid}`;
}

export type Revert = { commit: string } | { conflicts: string[] } | "nothing_to_revert";

export interface RevertOrder {
  tip: string;
  /** The commit of the base that holds the run. */
  landed: string;
  /** The run's own change, if that commit holds something else, as after a squash. */
  part?: { range: [from: string, to: string]; title: string };
  uuid: string;
}

/** Whether a commit makes this change to its parent, and no other. */
export async function holdsOnly(git: Git, commit: string, range: [from: string, to: string]): Promise<boolean> {
  const merge = await replay(git, range, `${commit}^`);
  return merge?.tree === (await git.text(["rev-parse", `${commit}^{tree}`]));
}

/** Makes a commit on `tip` that takes back a run, with the user's identity and signing. It uses no checkout and moves no branch. */
export async function commitRevert(git: Git, { tip, landed, part, uuid }: RevertOrder): Promise<Revert> {
  const [from, to] = part?.range ?? [`${landed}^`, landed];
  const merge = await replay(git, [to, from], tip);
  if (!merge)
    throw new VibeError("git_failed", "Undoing a merge needs git 2.38 or later. Update git, or use git revert.");
  const { tree, conflicts } = merge;
  if (conflicts.length > 0) return { conflicts };
  if (tree === (await git.text(["rev-parse", `${tip}^{tree}`]))) return "nothing_to_revert";

  const subject = part?.title ?? (await describeCommit(git, landed)).subject;
  const input = `Revert "${subject}"\n\nThis reverts ${part ? "a part of " : ""}commit ${landed}.\n\n${undoTrailerOf(uuid)}\n`;
  const signs = await git.text(["config", "--type=bool", "--default=false", "--get", "commit.gpgSign"]);
  return { commit: await git.text(["commit-tree", ...(signs === "true" ? ["-S"] : []), "-p", tip, tree], { input }) };
}

/** The commit that a message says is reverted. With `git revert --reference`, its id is short. */
export function revertedBy(message: string): string[] {
  return [...message.matchAll(/^\s*This reverts commit ([0-9a-f]{7,64})\b/gm)].map(([, commit = ""]) => commit);
}

/**
 * Gives the commit of a branch that has reverted one since `since`, unless that revert was itself reverted. A commit
 * that was rebased first is known by its trailer.
 */
export async function revertsOn(
  git: Git,
  branch: string,
  since: Date,
): Promise<(commit: string, trailer?: string) => string | undefined> {
  const options = ["-z", "--topo-order", "--no-show-signature", "--format=%H %B", `--since=${since.toISOString()}`];
  const search = ["log", ...options, "--fixed-strings", "--grep=This reverts commit", `refs/heads/${branch}`, "--"];
  const reverts: { target: string; by: string }[] = [];
  const revertOf = (commit: string): string | undefined => reverts.find(({ target }) => commit.startsWith(target))?.by;
  // Newest first, so a revert that was itself reverted is known by the time it comes. 128 is a branch that is gone.
  for (const entry of await git.fields(search, { expect: [0, 128] })) {
    const by = entry.slice(0, entry.indexOf(" "));
    if (!revertOf(by)) reverts.push(...revertedBy(entry).map((target) => ({ target, by })));
  }
  const messages = await messagesOf(
    git,
    reverts.map(({ target }) => target),
  );
  return (commit, trailer) => {
    const rebased = messages.filter((entry) => trailer && entry.split("\n").includes(trailer));
    return [commit, ...rebased].map(revertOf).find(Boolean);
  };
}

/** Each begins with its commit's id. A commit that git doesn't have is left out. */
async function messagesOf(git: Git, commits: string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const options = ["-z", "--no-walk", "--ignore-missing", "--no-show-signature", "--format=%H%n%B", "--stdin"];
  return git.fields(["log", ...options], { input: `${commits.join("\n")}\n`, expect: [0, 128] });
}
