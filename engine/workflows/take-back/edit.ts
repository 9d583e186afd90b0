// A take-back or its undo. It is made as a commit and logged before any file changes, so a crash can't leave half of it.
import { requireAllowed } from "../../contract/decide.ts";
import { messageOf, VibeError } from "../../contract/errors.ts";
import type { Taken } from "../../contract/events/take-back.ts";
import { lastEditor } from "../../contract/parts/session.ts";
import { takeBack } from "../../contract/stages/take-back.ts";
import { withdraw } from "../../contract/transitions.ts";
import { listNames, shortCommit } from "../../contract/wording.ts";
import { commitTree } from "../../git/commit.ts";
import { changedEntries, changedPaths, type EntryChange } from "../../git/diff.ts";
import { NO_HOOKS } from "../../git/git.ts";
import type { TreeEntry } from "../../git/objects.ts";
import { treeWith } from "../../git/scratch-index.ts";
import { treeOfWorktree } from "../../git/stage.ts";
import { checkpoint } from "../../workspace/checkpoint.ts";
import { clearTheWay } from "../../workspace/keep-files.ts";
import { whileChanging } from "../../workspace/mend.ts";
import { pin } from "../../workspace/refs.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { worktreeStatus } from "../../workspace/worktree-status.ts";
import type { CommandContext } from "../work.ts";

export interface Plan {
  taken: Taken;
  /** What is to be at each path that changes. */
  entries: TreeEntry[];
}

/** @param plan Is given the run's files, as a tree or a commit, and throws if the edit can't be made to them. */
export async function edit(
  context: CommandContext,
  name: "takeBack" | "putBack",
  plan: (files: string) => Promise<Plan>,
): Promise<void> {
  const { workspace, by, log, stop } = context;
  const { journal, git, worktree } = workspace;
  requireAllowed(journal.run, name);
  // A mistake must stop nothing. Nor may this stop a turn that a failed check has led to meanwhile.
  await plan(await filesNow(workspace));
  requireAllowed(journal.run, name);
  // Any checks that are under way are of files that are about to change.
  await stop("agent");
  requireAllowed(journal.run, name);
  await checkpoint(workspace, lastEditor(journal.run));
  if (!worktree.isWhole)
    throw new VibeError("wrong_state", `The worktree of ${journal.run.id} is gone. Resume the run to rebuild it.`);

  const before = journal.run.head ?? "";
  const { taken, entries } = await plan(before);
  const after = await commitTree(git, await treeOf(workspace, before, entries), [before], "A person's edit");
  await pin(workspace, after, "take-back");
  const { run } = journal;
  await log(
    ...(takeBack.stateOf(run).outcome === "held" ? [{ type: "run_queued" } as const] : []),
    { type: "take_back_started", ...taken, before, after, by, undo: name === "putBack" },
    ...withdraw(run.approvals, "You edited the change, so it is checked again."),
  );
  const failure = await finish(workspace);
  if (failure) throw failure;
}

/** What a checkpoint would hold. Where git can't tell, the one that follows mends the worktree. */
function filesNow(workspace: Workspace): Promise<string> {
  const { head, base_commit } = workspace.journal.run;
  return worktreeStatus(workspace)
    .then((status) => treeOfWorktree(workspace.worktree, status, base_commit ?? ""))
    .catch(() => head ?? "");
}

/** Somebody may have worked here since, or git may have been killed in a file. Either is committed before it is replaced. */
export async function finishAfterCrash(workspace: Workspace): Promise<void> {
  await finish(workspace, async (paths) => {
    // A file that git had only just deleted would stay so if the edit then failed.
    if (workspace.worktree.isWhole) await restoreMissing(workspace, paths);
    await checkpoint(workspace, "outside");
  });
}

/** Carries out the edit that the log has begun. Safe to repeat. Gives any failure. */
async function finish(
  workspace: Workspace,
  prepare?: (paths: string[]) => Promise<void>,
): Promise<VibeError | undefined> {
  const { journal, git } = workspace;
  const { pending } = takeBack.stateOf(journal.run);
  if (!pending) return undefined;
  const { undo, ...made } = pending;
  try {
    const entries = await changedEntries(git, made.before, made.after);
    await prepare?.(pathsOf(entries));
    await write(workspace, entries);
  } catch (error) {
    const reason = `${made.path} could not be written. Clear the cause, then try again.\n\n${messageOf(error)}`;
    await journal.write({ type: "take_back_abandoned", reason });
    return new VibeError("git_failed", reason);
  }
  await journal.write({ type: undo ? "put_back" : "taken_back", ...made, after: journal.run.head ?? made.after });
  return undefined;
}

/** Makes these changes in the worktree, and a checkpoint of them. */
async function write(workspace: Workspace, entries: EntryChange[]): Promise<void> {
  const { journal, git, worktree } = workspace;
  const head = journal.run.head ?? "";
  const tree = await treeWith(git, head, entries);
  const changes = await changedEntries(git, head, tree);
  if (changes.length === 0) return;
  const edited = changes.filter(({ path, oldId }) => entries.find((entry) => entry.path === path)?.oldId !== oldId);
  if (edited.length > 0) {
    const message = `What ${listNames(pathsOf(edited))} held in mid-edit is kept in the commit ${shortCommit(head)}.`;
    journal.append({ type: "notice", message });
  }
  await clearTheWay(workspace, changes);
  await whileChanging(workspace, false, async () => {
    await worktree.git.run([...NO_HOOKS, "update-index", "-q", "--refresh"], { expect: [0, 1] });
    // git writes through no link, applies the filters, and refuses a file that was edited just now.
    await worktree.git
      .run([...NO_HOOKS, "read-tree", "-m", "-u", "--no-recurse-submodules", head, tree])
      .catch(async (error: unknown) => {
        await restoreMissing(workspace, pathsOf(changes));
        throw error;
      });
  });
  if (!(await checkpoint(workspace, "outside"))) throw new Error("It is as it was. Check its folder's permissions.");
  const others = await changedPaths(git, tree, journal.run.head ?? "");
  // As when a .gitignore is taken back, and what it hid comes into the change.
  if (others.length > 0)
    journal.append({ type: "caution_raised", text: `With your edit, the change also took in ${listNames(others)}.` });
}

/** git deletes a file before it writes the new one. Unless it is forced, it leaves those that are there alone. */
async function restoreMissing({ worktree }: Workspace, paths: string[]): Promise<void> {
  await worktree.git.run([...NO_HOOKS, "checkout-index", "--quiet", "--", ...paths], { expect: [0, 1, 128] });
}

/** Refuses entries that would displace other files, as a file does a folder of its name. */
async function treeOf({ git }: Workspace, head: string, entries: TreeEntry[]): Promise<string> {
  const tree = await treeWith(git, head, entries);
  const paths = pathsOf(entries);
  const displaced = (await changedPaths(git, head, tree)).filter((path) => !paths.includes(path));
  if (displaced.length === 0) return tree;
  throw new VibeError(
    "wrong_state",
    `${listNames(paths)} would replace ${listNames(displaced)}. Take that back first.`,
  );
}

function pathsOf(entries: { path: string }[]): string[] {
  return entries.map(({ path }) => path);
}
