// What home knows of a worktree's clone. It is in git's record of the worktree, so one that is made again takes nothing for agreed.
import { rmSync } from "node:fs";
import { z } from "zod";
import { Commit } from "../../contract/values.ts";
import type { Worktree } from "../../git/worktree.ts";
import { readRecord, writeWhole } from "../../system/files.ts";

const RECORD_FILE = "VIBE_CLONE";

const CloneRecord = z.object({
  id: z.string(),
  where: z.string(),
  /** The tree that the worktree and the clone last agreed on, and the commit that the clone's branch was put at. */
  agreed: Commit,
  head: Commit,
  fetched_at: z.string(),
  /** The files of `copy` that it has. */
  copied: z.array(z.string()).default([]),
  is_set_up: z.boolean().default(false),
  /** Whether its own `.git` must be made, as after an agent has deleted that. */
  lacks_git: z.boolean(),
  /** Whether its own git had unmerged files at the last fetch. */
  has_conflicts: z.boolean().default(false),
  /** False from the last fetch of the last host to leave, until a host enters again. */
  may_have_edits: z.boolean().default(true),
  /** Whether an agent or a person has been there since the last checkpoint. What a check or a hook writes, it writes again. */
  has_author: z.boolean().default(false),
});
export type CloneRecord = z.infer<typeof CloneRecord>;

export function cloneRecordOf(worktree: Worktree): CloneRecord | undefined {
  return worktree.adminDir ? readRecord(worktree.adminFile(RECORD_FILE), CloneRecord) : undefined;
}

export function noteOnClone(worktree: Worktree, change: Partial<CloneRecord>): void {
  const record = { ...cloneRecordOf(worktree), ...change };
  writeWhole(worktree.adminFile(RECORD_FILE), JSON.stringify(record), { fsync: false });
}

export function forgetClone(worktree: Worktree): void {
  if (worktree.adminDir) rmSync(worktree.adminFile(RECORD_FILE), { force: true });
}
