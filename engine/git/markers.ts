import type { Git } from "./git.ts";

const PATHS_PER_COMMAND = 200;
/** A conflict in git's `diff3` style. The group is our side of it. */
const CONFLICT = /^<{7,} .*\r?\n([^]*?)^\|{7,}[^]*?^>{7,} .*\r?\n?/gm;

/** Which of these files still have conflict markers in a commit. */
export async function filesWithMarkers(git: Git, commit: string, files: string[]): Promise<string[]> {
  const search = ["--literal-pathspecs", "grep", "-z", "-l", "--no-color", "-E", "^(<{7,}|>{7,}) ", commit, "--"];
  const matches: string[] = [];
  for (let start = 0; start < files.length; start += PATHS_PER_COMMAND) {
    matches.push(
      ...(await git.fields([...search, ...files.slice(start, start + PATHS_PER_COMMAND)], { expect: [0, 1] })),
    );
  }
  return matches.map((match) => match.slice(commit.length + 1));
}

/** Whether a merge that left markers in a file also changed our version of it outside them. */
export async function changesOutsideMarkers(git: Git, ours: string, merged: string, path: string): Promise<boolean> {
  const read = async (commit: string): Promise<string> =>
    (await git.run(["cat-file", "blob", `${commit}:${path}`], { expect: [0, 128] })).stdout.toString("latin1");
  return (await read(merged)).replace(CONFLICT, "$1").trimEnd() !== (await read(ours)).trimEnd();
}
