// Merging the base, or what others pushed to the run's branch, into the worktree. It can be cut short, and the agent can finish or abort it, so it leaves a note.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { VibeError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { Commit } from "../contract/values.ts";
import { changedEntries, changedPaths } from "../git/diff.ts";
import { planMerge } from "../git/merge.ts";
import { PathSet } from "../git/path-set.ts";
import type { WorktreeStatus } from "../git/status.ts";
import type { Worktree } from "../git/worktree.ts";
import { readRecord } from "../system/files.ts";
import { runLogged } from "../system/supervisor.ts";
import { clearTheWay } from "./keep-files.ts";
import { setEditsAside } from "./reset.ts";
import type { Workspace } from "./workspace.ts";
import { worktreeStatus } from "./worktree-status.ts";

const NOTE_FILE = "VIBE_MERGING";

const MergeNote = z.object({
  /** The commit of the base that the run is measured from afterwards. */
  tip: Commit,
  /** What git merges: a branch's tip, or a stand-in for it. */
  theirs: Commit,
  /** False until git has said how it went. */
  ended: z.boolean(),
  /** Set if that branch is the run's own on the remote: its commit that the run had. */
  pushed: Commit.optional(),
});
export type MergeNote = z.infer<typeof MergeNote>;

/** The merge of the base that no checkpoint has followed yet. */
export function pendingMerge(worktree: Worktree): MergeNote | undefined {
  return readRecord(worktree.adminFile(NOTE_FILE), MergeNote);
}

export function forgetMerge(worktree: Worktree): void {
  rmSync(worktree.adminFile(NOTE_FILE), { force: true });
}

/** @param known The commit of the base that both sides are measured from. */
export function mergeBase(workspace: Workspace, known: string, tip: string): Promise<WorktreeStatus> {
  return merge(workspace, workspace.journal.run.base, [known, tip], { tip });
}

/** @param base The commit of the base that the run is to be measured from afterwards. */
export function mergePushed(workspace: Workspace, range: [string, string], base: string): Promise<WorktreeStatus> {
  return merge(workspace, "What was pushed", range, { tip: base, pushed: range[0] });
}

/**
 * Leaves the merge uncommitted, and gives the worktree's status. git reports on a merge between writing the files and the
 * index, and a pipe to a dead host would kill it there. So it writes to a file, and no cancel cuts it short either.
 */
async function merge(
  workspace: Workspace,
  name: string,
  [known, tip]: [string, string],
  facts: Pick<MergeNote, "tip" | "pushed">,
): Promise<WorktreeStatus> {
  const { journal, git, worktree } = workspace;
  const { uuid, head } = journal.run;
  await clearTheWay(workspace, await changedEntries(git, known, tip));
  const { plan, theirs } = await planMerge(worktree, {
    head: head ?? "",
    known,
    tip,
    isPushed: facts.pushed !== undefined,
  });
  const note = (ended: boolean): void =>
    writeFileSync(worktree.adminFile(NOTE_FILE), JSON.stringify({ ...facts, theirs, ended }));
  const outputFile = join(journal.folder.traces, "merge.txt");
  const { signal } = new AbortController();
  note(false);
  const exit = await runLogged({ plan, shell: false, uuid, outputFile, timeoutMs: LIMITS.commandMs, signal });
  await journal.secrets.maskFile(outputFile);
  const status = await worktreeStatus(workspace);
  if (!worktree.hasAdminFile("MERGE_HEAD") || (exit.code !== 0 && status.unmerged.size === 0)) {
    if (status.changed.length === 0) forgetMerge(worktree);
    const output = readFileSync(outputFile, "utf8").trim() || `git ${exit.description}.`;
    throw new VibeError(
      "git_failed",
      `${name} could not be merged into the run. Clear the cause, then resume.\n\n${output}`,
    );
  }
  note(true);
  return status;
}

/** A merge that failed or was killed as it wrote leaves a part of the base's files, which would pass for edits. True if it had. */
export async function undoHalfMerge(
  workspace: Workspace,
  status: WorktreeStatus,
  { theirs, ended, pushed }: MergeNote,
): Promise<boolean> {
  const { journal, git, worktree } = workspace;
  if (ended || status.changed.length === 0 || worktree.hasAdminFile("MERGE_HEAD")) return false;
  const { base, base_commit } = journal.run;
  const merged = new PathSet(await changedPaths(git, pushed ?? base_commit ?? "", theirs));
  if (!status.changed.some((path) => merged.collidesWith(path))) return false;
  await setEditsAside(workspace, status, ({ ref }) => ({
    type: "notice",
    message: `A merge of ${pushed ? "what was pushed" : base} was cut short, and is undone. What the worktree held then is kept at ${ref}.`,
  }));
  return true;
}
