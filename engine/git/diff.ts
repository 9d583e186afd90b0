import { isUtf8 } from "node:buffer";
import { LIMITS } from "../contract/limits.ts";
import type { ChangedFile } from "../contract/operations.ts";
import type { Changes } from "../contract/values.ts";
import type { Git, GitResult } from "./git.ts";

/** Plumbing, so that no diff setting of the user's changes the format. */
const DIFF = ["--literal-pathspecs", "diff-tree", "-r", "--find-renames", "--ignore-submodules=none"];
const STATUS_BY_LETTER: Record<string, ChangedFile["status"]> = { A: "added", D: "deleted", R: "renamed" };

export async function changedFiles(git: Git, from: string, to: string, paths: string[] = []): Promise<ChangedFile[]> {
  // git gives every file's raw record first, then every file's counts in the same order.
  const fields = (await git.fields([...DIFF, "-z", "--raw", "--numstat", from, to, "--", ...paths])).toReversed();
  const next = (): string => fields.pop() ?? "";
  const records: Omit<ChangedFile, "additions" | "deletions" | "binary">[] = [];
  while (fields.at(-1)?.startsWith(":")) {
    const [old_mode = "", mode = "", , blob = "", letters = ""] = next().slice(1).split(" ");
    const status = STATUS_BY_LETTER[letters.charAt(0)] ?? "modified";
    const renamedFrom = status === "renamed" ? { old_path: next() } : {};
    records.push({ path: next(), ...renamedFrom, status, blob, old_mode, mode });
  }
  return records.map((record) => {
    const [added, deleted] = next().split("\t");
    if (record.status === "renamed") fields.splice(-2);
    return { ...record, additions: Number(added) || 0, deletions: Number(deleted) || 0, binary: added === "-" };
  });
}

export const GITLINK = "160000";
export const ABSENT = "000000";
export const SYMLINK = "120000";

/** One path's entry on the two sides of a diff. A side that lacks it has the mode `ABSENT`. */
export interface EntryChange {
  path: string;
  /** The path itself, if it isn't UTF-8. */
  bytes?: Buffer;
  oldMode: string;
  mode: string;
  oldId: string;
  id: string;
}

/** Reads no file's content, and so knows no renames. */
export async function changedEntries(git: Git, from: string, to: string): Promise<EntryChange[]> {
  return entriesIn(await git.run(["diff-tree", "-r", "-z", "--raw", "--ignore-submodules=none", from, to]));
}

/** How the index differs from a commit. A file that is only meant to be added doesn't count. */
export async function stagedEntries(git: Git, commit: string): Promise<EntryChange[]> {
  return entriesIn(await git.run(["diff-index", "--cached", "-z", "--raw", "--ita-invisible-in-index", commit]));
}

function entriesIn({ stdout }: GitResult): EntryChange[] {
  const fields = stdout.toString("latin1").split("\0").slice(0, -1);
  return fields.flatMap((record, index) => {
    if (index % 2 === 1) return [];
    const [oldMode = "", mode = "", oldId = "", id = ""] = record.slice(1).split(" ");
    const bytes = Buffer.from(fields[index + 1] ?? "", "latin1");
    return { path: bytes.toString(), ...(!isUtf8(bytes) && { bytes }), oldMode, mode, oldId, id };
  });
}

/** The input for a git that is given `-z`: each entry's path, after what `lead` gives for it. */
export function pathRecords<Entry extends Pick<EntryChange, "path" | "bytes">>(
  entries: Entry[],
  lead = (_entry: Entry): string => "",
): Buffer {
  return Buffer.concat(
    entries.flatMap((entry) => [lead(entry), entry.bytes ?? entry.path, "\0"].map((part) => Buffer.from(part))),
  );
}

/** Whether a path is a file or a link afterwards. */
export function writesFile({ mode }: EntryChange): boolean {
  return mode !== ABSENT && mode !== GITLINK;
}

export async function changedPaths(git: Git, from: string, to: string): Promise<string[]> {
  return (await changedEntries(git, from, to)).map(({ path }) => path);
}

export function totalsOf(files: ChangedFile[]): Changes {
  return {
    files: files.length,
    additions: files.reduce((total, file) => total + file.additions, 0),
    deletions: files.reduce((total, file) => total + file.deletions, 0),
  };
}

/** Bytes, since the files in it can be in any encoding. */
export async function patchOf(git: Git, from: string, to: string): Promise<Buffer> {
  return (await git.run([...DIFF, "--patch", "--binary", from, to])).stdout;
}

/** For a reader: a binary file is only named. */
export function readablePatchOf(git: Git, from: string, to: string): Promise<string> {
  return git.text([...DIFF, "--patch", from, to]);
}

/** The lines of a file that one hunk spans, context included. `start` counts from 0. */
export interface Span {
  start: number;
  count: number;
}

/** Where each hunk of one file's patch lies on the two sides, as `filePatchOf` gives them. */
export async function hunksOf(
  git: Git,
  from: string,
  to: string,
  { path, old_path = path }: ChangedFile,
): Promise<{ old: Span; new: Span }[]> {
  const patch = await sectionOf(git, from, to, path, old_path);
  // For an empty span, git names the line before it.
  const spanOf = (first = "", count = "1"): Span => ({
    start: Number(first) - (count === "0" ? 0 : 1),
    count: Number(count),
  });
  // A carriage return in a file's text would pass for the start of a line with the `m` flag.
  return [...patch.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map((match) => ({
    old: spanOf(match[1], match[2]),
    new: spanOf(match[3], match[4]),
  }));
}

/** Null if it is too large to show. */
export async function filePatchOf(
  git: Git,
  from: string,
  to: string,
  path: string,
  oldPath: string,
): Promise<string | null> {
  const patch = await sectionOf(git, from, to, path, oldPath);
  return Buffer.byteLength(patch) > LIMITS.fileDiffBytes ? null : patch;
}

async function sectionOf(git: Git, from: string, to: string, path: string, oldPath: string): Promise<string> {
  const { stdout } = await git.run([...DIFF, "--patch", from, to, "--", path, oldPath]);
  const sections = stdout.toString().split(/(?<=\n)(?=diff --git )/);
  // A file that became a link has two sections under one heading. Any other is from a folder of the same name.
  const headingOf = (section: string): string => section.slice(0, section.indexOf("\n"));
  const headings = [...new Set(sections.map(headingOf))];
  const files = headings.length > 1 ? await changedFiles(git, from, to, [path, oldPath]) : [{ path }];
  const own = headings[files.findIndex((file) => file.path === path)];
  return sections.filter((section) => headingOf(section) === own).join("");
}
