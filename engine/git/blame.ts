import type { Git } from "./git.ts";

/** git recognises moved code by blocks, so a line is looked up together with its neighbours. */
const NEIGHBOURS = 40;

export interface BlamedLine {
  /** Null if the line isn't committed. */
  commit: string | null;
  /** Where the line was in that commit. */
  path: string;
  line: number;
}

/** Who wrote a line of a tracked file as it is now or in a commit, seen through re-indenting, moves and renames. */
export async function blameLine(git: Git, path: string, line: number, revision?: string): Promise<BlamedLine> {
  const range = `${Math.max(1, line - NEIGHBOURS)},${line + NEIGHBOURS}`;
  const options = ["--incremental", "--no-textconv", "-w", "-M", "-C", "-L", range];
  const output = await git.text([
    "-c",
    "core.quotePath=false",
    "blame",
    ...options,
    ...(revision ? [revision] : []),
    "--",
    path,
  ]);
  for (const block of output.matchAll(/^([0-9a-f]{40,64}) (\d+) (\d+) (\d+)\n[^]*?^filename (.*)/gm)) {
    const [, commit = "", from, first, length, name = path] = block;
    const offset = line - Number(first);
    if (offset < 0 || offset >= Number(length) || /^0+$/.test(commit)) continue;
    return { commit, path: name, line: Number(from) + offset };
  }
  return { commit: null, path, line };
}

export interface CommitFacts {
  author: string;
  at: string;
  subject: string;
  message: string;
}

export async function describeCommit(git: Git, commit: string): Promise<CommitFacts> {
  const format = ["--max-count=1", "--no-show-signature", "--encoding=UTF-8", "--format=%aN <%aE>%x00%at%x00%s%x00%B"];
  const [author = "", seconds, subject = "", message = ""] = (await git.text(["log", ...format, commit, "--"])).split(
    "\0",
  );
  return { author, at: new Date(Number(seconds) * 1000).toISOString(), subject, message };
}
