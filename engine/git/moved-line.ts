import type { Git } from "./git.ts";

/** Where a line of one commit is in another. Undefined if it was changed or removed, or git lacks a commit. */
export async function lineAfter(
  git: Git,
  range: [string, string],
  path: string,
  line: number,
): Promise<number | undefined> {
  if (range[0] === range[1]) return line;
  const args = ["--literal-pathspecs", "diff-tree", "-r", "--patch", "--unified=0", "--text", ...range, "--", path];
  const { code, stdout } = await git.run(args, { expect: [0, 128] });
  if (code !== 0) return undefined;
  let moved = line;
  for (const [, start, removed = "1", added = "1"] of stdout
    .toString("latin1")
    .matchAll(/^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/gm)) {
    // A hunk that only adds names the line before it.
    const first = Number(start) + (removed === "0" ? 1 : 0);
    if (line < first) break;
    if (line < first + Number(removed)) return undefined;
    moved += Number(added) - Number(removed);
  }
  return moved;
}
