// A conflict is resolved when somebody has chosen, and not merely when it has no markers.
import type { PastConflict } from "../../contract/run.ts";
import { listNames } from "../../contract/wording.ts";
import { commitTree } from "../../git/commit.ts";
import { changedPaths } from "../../git/diff.ts";
import { changesOutsideMarkers, filesWithMarkers } from "../../git/markers.ts";
import { treeOfWorktree } from "../../git/stage.ts";
import type { WorktreeStatus } from "../../git/status.ts";
import { wholeList } from "../../store/attachments.ts";
import type { HeldRun } from "../held-run.ts";
import { pendingMerge } from "../workspace/base-merge.ts";
import { pin } from "../workspace/refs.ts";
import { Pause } from "./context.ts";
import { askForFix } from "./fix.ts";

/** What each side did, by the two letters of `git status`. The run's side is first. */
const UNMARKED: Record<string, string> = {
  UD: "you changed it, and the other side deleted it",
  DU: "you deleted it, and the other side changed it",
  UU: "both sides changed it, and git can't merge such a file",
  AA: "both sides added it, and git can't merge such a file",
};

/** Logs the conflicts that git has left in the worktree, with the files as it left them, unless the log has them. */
export async function noteConflicts(held: HeldRun, status: WorktreeStatus): Promise<void> {
  const { journal, git, worktree } = held;
  const { head, base_commit, progress } = journal.run;
  const files = [...status.unmerged.keys()];
  const merge = pendingMerge(worktree);
  const own = !merge || !worktree.mergeHeads.includes(merge.theirs);
  const known = new Set(
    progress.conflicts.flatMap((past) => (past.commit && past.head === head ? wholeList(journal.folder, past) : [])),
  );
  if (files.every((file) => known.has(file))) return;
  const tree = await treeOfWorktree(worktree, status, own ? (base_commit ?? "") : merge.tip);
  const commit = await commitTree(git, tree, [head ?? ""], "The conflicts, as git left them");
  await pin(held, commit, "conflict");
  await journal.write({ type: "conflicts_found", files, commit, ...(own && { own }) });
}

/** Hands the conflicts of a merge that has just been made to the agent. */
export async function handOverMerge(held: HeldRun, status: WorktreeStatus): Promise<void> {
  const { journal, git } = held;
  await noteConflicts(held, status);
  const files = [...status.unmerged.keys()];
  const marked = new Set(await filesWithMarkers(git, journal.run.progress.conflicts.at(-1)?.commit ?? "", files));
  const lines = [...status.unmerged].map(([file, sides]) =>
    marked.has(file) ? file : `${file} (no markers: ${UNMARKED[sides] ?? "the sides disagree on where it belongs"})`,
  );
  return handOver(held, files, lines);
}

/** Hands files that still have markers back to the agent, and pauses for those that nobody has chosen for. True if it did. */
export async function holdForConflicts(held: HeldRun): Promise<boolean> {
  const { journal, git } = held;
  const { head, progress } = journal.run;
  const files = new Set(progress.conflicts.flatMap((past) => wholeList(journal.folder, past)));
  const sides = [journal.run.base_commit, progress.conflicts[0]?.head].flatMap((commit) => commit ?? []);
  const marked = await filesWithMarkers(git, head ?? "", [...files], sides);
  if (marked.length > 0) {
    await handOver(held, marked, marked);
    return true;
  }
  for (const past of progress.conflicts.filter(({ shown }) => !shown)) {
    const { untouched } = await outcomeOf(held, past);
    if (untouched.length === 0) continue;
    const problem = `One side deleted these files or git can't merge them, and the agent made no choice: ${listNames(untouched)}.`;
    const advice =
      "Tell it which side to take, choose in the worktree, or go on to the merge gate with them as they are.";
    throw new Pause("conflict", `${problem} ${advice}`);
  }
  return false;
}

/** Makes sure that a person sees a resolution which drops the other side's work. */
export async function cautionOnConflicts(held: HeldRun): Promise<void> {
  const { journal } = held;
  for (const past of journal.run.progress.conflicts) {
    const { untouched, undone } = await outcomeOf(held, past);
    const other = past.own ? "the other side" : journal.run.base;
    const caution = (files: string[], text: string): void => {
      if (files.length > 0) journal.append({ type: "caution_raised", text });
    };
    caution(
      untouched,
      `Nobody resolved the conflict with ${other} in ${listNames(untouched)}, so one side's change to it is dropped.`,
    );
    caution(undone, `Resolving the conflicts undid other changes that ${other} made to ${listNames(undone)}.`);
  }
}

async function outcomeOf(
  { journal, git }: HeldRun,
  past: PastConflict,
): Promise<{ untouched: string[]; undone: string[] }> {
  const { head, base_commit } = journal.run;
  const wasAborted = !past.own && base_commit === past.base_commit;
  if (!head || !past.head || !past.commit || wasAborted) return { untouched: [], undone: [] };
  const files = new Set(wholeList(journal.folder, past));
  const resolved = new Set(await changedPaths(git, past.commit, head));
  const untouched = [...files].filter((file) => !resolved.has(file));
  if (past.own) return { untouched, undone: [] };

  // These are as they were before the merge, though the merge changed them.
  const differing = new Set(await changedPaths(git, past.head, head));
  const putBack = [...resolved].filter((file) => !differing.has(file));
  const undone = putBack.filter((file) => !files.has(file));
  for (const file of await filesWithMarkers(
    git,
    past.commit,
    putBack.filter((path) => files.has(path)),
  )) {
    if (await changesOutsideMarkers(git, past.head, past.commit, file)) undone.push(file);
  }
  return { untouched, undone };
}

function handOver(held: HeldRun, files: string[], lines: string[]): Promise<void> {
  const problem = `These files have conflicts: ${listNames(files)}.`;
  return askForFix(held, { check: null, problem, text: lines.map((line) => `- ${line}`).join("\n") });
}
