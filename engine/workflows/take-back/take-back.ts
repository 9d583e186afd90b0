import { VibeError } from "../../contract/errors.ts";
import { isPlainFile } from "../../contract/file-modes.ts";
import type { ChangedFile, Parsed } from "../../contract/operations.ts";
import { checkout } from "../../contract/parts/checkout.ts";
import { listNames } from "../../contract/wording.ts";
import { changedEntries, changedFiles, GITLINK, hunksOf } from "../../git/diff.ts";
import type { Git } from "../../git/git.ts";
import { readBlob, writeBlob } from "../../git/objects.ts";
import { changesTaken } from "../../workspace/brought.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Plan } from "./edit.ts";
import { withoutHunk } from "./hunk.ts";

/** @param files The tree or the commit that the worktree holds. */
export async function planTakeBack(workspace: Workspace, input: Parsed<"takeBack">, files: string): Promise<Plan> {
  const { journal, git } = workspace;
  const { from, to, line } = input;
  const changed = await changedFiles(git, from, to);
  const file =
    changed.find(({ path }) => path === input.path) ?? changed.find(({ old_path }) => old_path === input.path);
  if (!file)
    throw new VibeError("not_found", `Run ${journal.run.id} doesn't change ${input.path}. Name a file of its diff.`);
  const { path } = file;
  if (file.mode === GITLINK || file.old_mode === GITLINK)
    throw new VibeError("invalid_input", `${path} is a submodule. Check out the commit that you want in the worktree.`);
  const paths = [path, file.old_path ?? path];
  // Such a name can't be given back to git.
  if (paths.some((each) => each.includes("\ufffd")))
    throw new VibeError("invalid_input", `The name of ${path} isn't UTF-8. Change the file in the worktree.`);
  // A landing puts the run's files in the place of those that were brought.
  if (changesTaken(journal)?.files.some((each) => paths.includes(each)))
    throw new VibeError(
      "wrong_state",
      `${path} has edits that you brought to this run, which the merge would then take out of your checkout. Change the file in the worktree.`,
    );
  if (await isStale(workspace, input, files, paths))
    throw new VibeError("wrong_state", `${path} has changed since you saw it. Look at its diff again.`);

  const take_back = journal.nextId("t");
  // A new or deleted file, or a link, has one hunk, which is the whole of it.
  if (line !== undefined && isPlainFile(file.mode) && isPlainFile(file.old_mode)) {
    const hunk = await takeHunk(git, input, file, line);
    return { taken: { take_back, path, line: hunk.line }, entries: [{ path, mode: file.mode, id: hunk.id }] };
  }
  const entries = (await changedEntries(git, to, from)).filter((entry) => paths.includes(entry.path));
  return { taken: { take_back, path, old_path: file.old_path }, entries };
}

/** Whether either side of the caller's diff is no longer the run's, at these paths. */
async function isStale(
  { journal: { run }, git }: Workspace,
  { from, to }: Parsed<"takeBack">,
  files: string,
  paths: string[],
): Promise<boolean> {
  const differ = async (first: string, second: string): Promise<boolean> =>
    first !== second && (await changedEntries(git, first, second)).some(({ path }) => paths.includes(path));
  // A diff since the last review starts from no commit of the base.
  const base = checkout.stateOf(run).bases.includes(from) ? run.base_commit : null;
  return (await differ(to, files)) || differ(from, base ?? from);
}

async function takeHunk(
  git: Git,
  { from, to }: Parsed<"takeBack">,
  file: ChangedFile,
  line: number,
): Promise<{ id: string; line: number }> {
  const { path, old_path = path } = file;
  const hunks = await hunksOf(git, from, to, file);
  const ranges = hunks.map(({ new: { start, count } }) => [start + 1, start + Math.max(count, 1)] as const);
  const hunk = hunks[ranges.findIndex(([first, last]) => line >= first && line <= last)];
  if (!hunk) {
    const spans = listNames(ranges.map((range) => range.join("-")));
    const advice = spans ? `Its hunks are at lines ${spans}.` : "It has no hunks, so take the whole file back.";
    throw new VibeError("not_found", `No change to ${path} is at line ${line}. ${advice}`);
  }
  const [old, changed] = await Promise.all([readBlob(git, `${from}:${old_path}`), readBlob(git, file.blob)]);
  const { content, line: first } = withoutHunk(old, changed, hunk);
  return { id: await writeBlob(git, content), line: first };
}
