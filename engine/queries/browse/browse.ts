// A run's files: those of its worktree while it has one, and otherwise those of its last commit.
import { VibeError } from "../../contract/errors.ts";
import { FILE_LIMITS, type FileContent, type FolderEntry } from "../../contract/file-operations.ts";
import type { Output, Parsed } from "../../contract/operations.ts";
import type { Run } from "../../contract/run.ts";
import { isDotGit } from "../../contract/worktree-path.ts";
import type { Git } from "../../git/git.ts";
import { grep } from "../../git/grep.ts";
import type { RunManager } from "../../runs/run-manager.ts";
import { copiedPaths } from "../../workspace/worktree-status.ts";
import { currentFilesOf, liveWorktreeOf } from "../diff.ts";
import { liveContent, liveFolder, type LiveFiles } from "./live.ts";
import { storedContent, storedFolder } from "./stored.ts";

const CHARS_BEFORE_MATCH = 30;
const byName = new Intl.Collator("en", { numeric: true });

export async function listFolder(runs: RunManager, { run: ref, path }: Parsed<"folder">): Promise<Output<"folder">> {
  const { run, live } = await findFiles(runs, ref);
  const all = await (live ? liveFolder(live, path) : storedFolder(runs.project.git, lastCommitOf(run), path));
  if (!all) throw new VibeError("not_found", `Run ${run.id} has no folder ${path}. A link is never followed.`);
  const entries = all.filter(({ name }) => !isDotGit(name)).toSorted(foldersFirst);
  const { folderEntries: most } = FILE_LIMITS;
  return { entries: entries.slice(0, most), more: Math.max(entries.length - most, 0) };
}

export async function readContent(runs: RunManager, input: Parsed<"content">): Promise<FileContent> {
  const { path, ignored } = input;
  const { run, live } = await findFiles(runs, input.run);
  const content = await (live
    ? liveContent(live, path, ignored)
    : storedContent(runs.project.git, lastCommitOf(run), path));
  if (!content) throw new VibeError("not_found", `Run ${run.id} has no file ${path}.`);
  return content;
}

export async function readContentAt(git: Git, { side, path }: Parsed<"contentAt">): Promise<FileContent> {
  const content = await storedContent(git, side, path);
  if (!content) throw new VibeError("not_found", `That side of the diff has no file ${path}.`);
  return content;
}

/** It reads what git stores of the files, so it meets no link, pipe or ignored file. */
export async function searchFiles(
  runs: RunManager,
  { run: ref, text, path }: Parsed<"search">,
): Promise<Output<"search">> {
  const { folder, run } = await runs.find(ref);
  const files = (await currentFilesOf(runs, folder, run)) ?? lastCommitOf(run);
  const search = { text, path, ignoresCase: text === text.toLowerCase(), most: FILE_LIMITS.matches };
  const { matches, more } = await grep(runs.project.git, files, search);
  return { matches: matches.map((match) => ({ ...match, text: around(match.text.trim(), text) })), more };
}

export function lastCommitOf({ head, base }: Run): string {
  return head ?? `refs/heads/${base}`;
}

async function findFiles(runs: RunManager, ref: string): Promise<{ run: Run; live: LiveFiles | undefined }> {
  const { folder, run } = await runs.find(ref);
  const worktree = liveWorktreeOf(runs, folder, run);
  const live = worktree && { git: worktree.git, privatePaths: copiedPaths({ journal: { folder, run }, worktree }) };
  return { run, live };
}

function foldersFirst(first: FolderEntry, second: FolderEntry): number {
  return Number(second.kind === "folder") - Number(first.kind === "folder") || byName.compare(first.name, second.name);
}

function around(line: string, text: string): string {
  const { matchChars: most } = FILE_LIMITS;
  if (line.length <= most) return line;
  const start = Math.max(line.toLowerCase().indexOf(text.toLowerCase()) - CHARS_BEFORE_MATCH, 0);
  return `${start > 0 ? "…" : ""}${line.slice(start, start + most)}${start + most < line.length ? "…" : ""}`;
}
