import { changedEntries, type EntryChange } from "./diff.ts";
import type { Git } from "./git.ts";

type Range = [from: string, to: string];

/** Past this many, the paths may not fit on a command line. */
const MOST_PATHS = 500;

/**
 * Whether a change, moved to another base, still adds and removes the same lines. It may do less, where the new base
 * has done that part itself. Lines are counted, so neither their place nor a file's new name matters.
 */
export async function isSameChange(git: Git, before: Range, after: Range): Promise<boolean> {
  const [first, second] = await Promise.all([changedEntries(git, ...before), changedEntries(git, ...after)]);
  const paths = [...new Set([...missingFrom(first, second), ...missingFrom(second, first)])];
  if (paths.length === 0) return true;
  if (paths.length > MOST_PATHS) return false;
  const [wanted, got, ofBase] = await Promise.all([
    lineCounts(git, before, paths),
    lineCounts(git, after, paths),
    lineCounts(git, [before[0], after[0]], paths),
  ]);
  return [...wanted.keys(), ...got.keys()].every((line) => {
    const [own = 0, now = 0, base = 0] = [wanted, got, ofBase].map((counts) => counts.get(line));
    const shared = Math.sign(own) === Math.sign(base) ? Math.min(Math.abs(own), Math.abs(base)) : 0;
    const lacking = (own - now) * Math.sign(own);
    return own === now || (lacking > 0 && lacking <= shared);
  });
}

function missingFrom(others: EntryChange[], entries: EntryChange[]): string[] {
  const known = new Set(others.map((entry) => JSON.stringify(entry)));
  return entries.filter((entry) => !known.has(JSON.stringify(entry))).map(({ path }) => path);
}

/** By line, how many more of it there are afterwards. Unlike a patch, that doesn't depend on how git lines up the sides. */
async function lineCounts(git: Git, range: Range, paths: string[]): Promise<Map<string, number>> {
  const options = ["-r", "--patch", "--unified=0", "--text", "--ignore-submodules=none"];
  const { stdout } = await git.run(["--literal-pathspecs", "diff-tree", ...options, ...range, "--", ...paths]);
  const counts = new Map<string, number>();
  let isInHunk = false;
  for (const line of stdout.toString("latin1").split("\n")) {
    isInHunk = line.startsWith("@@") || (isInHunk && !line.startsWith("diff "));
    const sign = { "+": 1, "-": -1 }[line.charAt(0)];
    const key = isInHunk ? sign && ` ${line.slice(1)}` : line.startsWith("new mode ") && line;
    if (key) counts.set(key, (counts.get(key) ?? 0) + (sign ?? 1));
  }
  return counts;
}
