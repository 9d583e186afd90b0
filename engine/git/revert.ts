import { describeCommit } from "./blame.ts";
import { commitTree } from "./commit.ts";
import type { Git } from "./git.ts";

export function undoTrailerOf(uuid: string): string {
  return `Vibe-Undo: ${uuid}`;
}

export type Revert = { commit: string } | { conflicts: string[] } | "nothing_to_revert";

/**
 * Makes a commit on `tip` that takes back another, with the user's identity and signing. It uses no checkout and moves
 * no branch.
 */
export async function commitRevert(git: Git, tip: string, landed: string, uuid: string): Promise<Revert> {
  // A revert is a merge of the tip and the commit's parent, measured from the commit. These stand-ins say so to a git
  // that has no --merge-base.
  const sides = await Promise.all(
    [tip, `${landed}^`].map((side) => commitTree(git, `${side}^{tree}`, [landed], "One side of a revert")),
  );
  const merge = ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ...sides];
  const { code, stdout } = await git.run(merge, { expect: [0, 1] });
  const [tree = "", ...conflicts] = stdout.toString().split("\0").filter(Boolean);
  if (code !== 0) return { conflicts };
  if (tree === (await git.text(["rev-parse", `${tip}^{tree}`]))) return "nothing_to_revert";

  const { subject } = await describeCommit(git, landed);
  const input = `Revert "${subject}"\n\nThis reverts commit ${landed}.\n\n${undoTrailerOf(uuid)}\n`;
  const signs = await git.text(["config", "--type=bool", "--default=false", "--get", "commit.gpgSign"]);
  return { commit: await git.text(["commit-tree", ...(signs === "true" ? ["-S"] : []), "-p", tip, tree], { input }) };
}

/** The commits that a branch has reverted since `since`, and not brought back by reverting the revert. */
export async function revertedCommits(git: Git, branch: string, since: Date): Promise<Set<string>> {
  const options = ["-z", "--topo-order", "--no-show-signature", "--format=%H %B", `--since=${since.toISOString()}`];
  const search = ["log", ...options, "--fixed-strings", "--grep=This reverts commit", `refs/heads/${branch}`, "--"];
  const reverted = new Set<string>();
  // Newest first, so a revert that was itself reverted is known by the time it comes. 128 is a branch that is gone.
  for (const entry of await git.fields(search, { expect: [0, 128] })) {
    if (reverted.has(entry.slice(0, entry.indexOf(" ")))) continue;
    for (const [, commit = ""] of entry.matchAll(/^This reverts commit ([0-9a-f]{40,64})/gm)) reverted.add(commit);
  }
  return reverted;
}
