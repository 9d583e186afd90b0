import { VibeError } from "../../contract/errors.ts";
import { isPlainFile } from "../../contract/file-modes.ts";
import type { Parsed } from "../../contract/operations.ts";
import { takeBacksOf } from "../../contract/stages/take-back.ts";
import { shortCommit } from "../../contract/wording.ts";
import { ABSENT, changedEntries, type EntryChange } from "../../git/diff.ts";
import type { Git } from "../../git/git.ts";
import { entryAt, replayOnBlob, TREE, type TreeEntry } from "../../git/objects.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Plan } from "./edit.ts";

/** @param files The tree or the commit that the worktree holds. */
export async function planPutBack({ journal, git }: Workspace, input: Parsed<"putBack">, files: string): Promise<Plan> {
  const { id } = journal.run;
  const made = takeBacksOf(journal.run).findLast(({ take_back }) => take_back === (input.take_back ?? take_back));
  if (!made) throw new VibeError("not_found", `Run ${id} has no take-back ${input.take_back} to undo.`);
  const { take_back, path, old_path, line, before, after } = made;
  const entries: TreeEntry[] = [];
  for (const change of await changedEntries(git, after, before)) {
    if (change.path !== path && change.path !== old_path) continue;
    const entry = await replayOn(git, files, change);
    if (!entry) {
      const advice = `Put it back by hand: "git diff ${shortCommit(after)} ${shortCommit(before)}" shows it.`;
      throw new VibeError("wrong_state", `What you took back in ${change.path} has been edited since. ${advice}`);
    }
    entries.push(entry);
  }
  return { taken: { take_back, path, old_path, line }, entries };
}

/** The file with both this change and those that were made since. Undefined if they conflict. */
async function replayOn(git: Git, files: string, change: EntryChange): Promise<TreeEntry | undefined> {
  const { path, oldMode, oldId, mode, id } = change;
  const now = await entryAt(git, files, path);
  if (!now || now.mode === TREE) return oldMode === ABSENT || mode === ABSENT ? change : undefined;
  if ((now.mode === oldMode && now.id === oldId) || (now.mode === mode && now.id === id)) return change;
  if (![now.mode, oldMode, mode].every(isPlainFile)) return undefined;
  const joined = now.id === oldId ? id : oldId === id ? now.id : await replayOnBlob(git, [oldId, id], now.id);
  return joined ? { path, mode: oldMode === mode ? now.mode : mode, id: joined } : undefined;
}
