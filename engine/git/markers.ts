import type { Git } from "./git.ts";

const PATHS_PER_COMMAND = 200;
/** A conflict in git's `diff3` style. The group is our side of it. */
const CONFLICT = /^<{7,} .*\r?\n([^]*?)^\|{7,}[^]*?^>{7,} .*\r?\n?/gm;

/**
 * Which of these files still have conflict markers in a commit.
 *
 * @param sides Commits from before the merge. As many markers as one of them has are the file's own text.
 */
export async function filesWithMarkers(
  git: Git,
  commit: string,
  files: string[],
  sides: string[] = [],
): Promise<string[]> {
  const counts = await markerCounts(git, commit, files);
  const before = await Promise.all(sides.map((side) => markerCounts(git, side, [...counts.keys()])));
  return [...counts].flatMap(([file, count]) => (before.every((side) => count > (side.get(file) ?? 0)) ? file : []));
}

async function markerCounts(git: Git, commit: string, files: string[]): Promise<Map<string, number>> {
  const search = ["--literal-pathspecs", "grep", "-z", "-c", "--no-color", "-E", "^(<{7,}|>{7,}) ", commit, "--"];
  const counts = new Map<string, number>();
  for (let start = 0; start < files.length; start += PATHS_PER_COMMAND) {
    const text = await git.text([...search, ...files.slice(start, start + PATHS_PER_COMMAND)], { expect: [0, 1] });
    for (const [, name = "", count] of text.matchAll(/([^\0]+)\0(\d+)\n?/g)) {
      counts.set(name.slice(commit.length + 1), Number(count));
    }
  }
  return counts;
}

/** Whether a merge that left markers in a file also changed our version of it outside them. */
export async function changesOutsideMarkers(git: Git, ours: string, merged: string, path: string): Promise<boolean> {
  const read = async (commit: string): Promise<string> =>
    (await git.run(["cat-file", "blob", `${commit}:${path}`], { expect: [0, 128] })).stdout.toString("latin1");
  return (await read(merged)).replace(CONFLICT, "$1").trimEnd() !== (await read(ours)).trimEnd();
}
