import type { CommentPlace } from "../../contract/forge.ts";
import type { Run } from "../../contract/run.ts";
import type { Git } from "../../git/git.ts";

/** Empty if git has no such file, or no such commit. */
async function linesOf(git: Git, commit: string, path: string): Promise<string[]> {
  return (await git.text(["cat-file", "blob", `${commit}:${path}`], { expect: [0, 128] })).split(/\r?\n/);
}

/** The commit in which a comment's line is counted. A removed line is the base's. */
export async function commitOfPlace(
  git: Git,
  { base_commit, pull_request }: Run,
  { side, commit }: CommentPlace,
): Promise<string> {
  const tip = commit ?? pull_request?.commit ?? "";
  return side === "new" ? tip : git.text(["merge-base", tip, base_commit ?? ""], { expect: [0, 1, 128] });
}

/** The text of the line that a comment was written on, if git has it. */
export async function codeAt(git: Git, run: Run, place: CommentPlace | undefined): Promise<string | undefined> {
  const commit = place?.line && (await commitOfPlace(git, run, place));
  return commit ? (await linesOf(git, commit, place.path))[(place.line ?? 0) - 1] : undefined;
}
