import type { Git } from "./git.ts";
import { readRefFile } from "./ref-files.ts";

const MAKES_COMMIT = /^(commit|cherry-pick|revert|am|merge|pull|rebase)\b/;

/** The commits that were made in a checkout, whether or not any branch still has them. */
export async function commitsMadeIn(git: Git): Promise<string[]> {
  const entries = await entriesOf(git, "HEAD");
  return entries.filter(({ subject }) => MAKES_COMMIT.test(subject)).map(({ commit }) => commit);
}

/** The stashes that a worktree has made since a time, as `stash@{0}`. All worktrees share one list. */
export async function stashesOf(git: Git, branch: string, since: string): Promise<string[]> {
  const stashes = readRefFile(git.cwd, "refs/stash") === null ? [] : await entriesOf(git, "refs/stash");
  if (stashes.length === 0) return [];
  const visited = (await entriesOf(git, "HEAD")).map(({ subject }) => /^checkout: .* to (\S+)$/.exec(subject)?.[1]);
  const branches = new Set([branch, ...visited, ...(visited.some(Boolean) ? ["(no branch)"] : [])]);
  return stashes.flatMap(({ subject, seconds }, index) => {
    const isOwn = subject === "autostash" || branches.has(/^(?:WIP on|On) (.+?): /.exec(subject)?.[1] ?? "");
    return isOwn && seconds >= Math.floor(Date.parse(since) / 1000) ? `stash@{${index}}` : [];
  });
}

async function entriesOf(git: Git, ref: string): Promise<{ commit: string; seconds: number; subject: string }[]> {
  const args = ["log", "--walk-reflogs", "--no-show-signature", "--format=%H %ct %gs", ref, "--"];
  return (await git.lines(args, { expect: [0, 128] })).map((line) => {
    const [commit = "", seconds, ...words] = line.split(" ");
    return { commit, seconds: Number(seconds), subject: words.join(" ") };
  });
}

/** Those of the commits that git still has, and that none of the revisions leads to. */
export async function unreachableFrom(git: Git, commits: string[], revisions: string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const input = commits.map((commit) => `${commit}\n`).join("");
  const found = new Set(
    await git.lines(["rev-list", "--ignore-missing", "--stdin", "--not", ...revisions, "--"], { input }),
  );
  return [...new Set(commits)].filter((commit) => found.has(commit));
}
