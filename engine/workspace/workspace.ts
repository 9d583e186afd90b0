import { statSync } from "node:fs";
import { join } from "node:path";
import type { VibeError } from "../contract/errors.ts";
import type { Forges } from "../forges/forges.ts";
import { commonDirOf } from "../git/git-dirs.ts";
import type { Git } from "../git/git.ts";
import { Worktree } from "../git/worktree.ts";
import type { Journal } from "../store/journal.ts";
import type { RunFolder } from "../store/layout.ts";
import { fullDiskError } from "../system/disk.ts";
import { ifExists } from "../system/files.ts";
import { MARK_VARIABLE, newMark } from "../system/process-tree.ts";

/** A run's files, and the log in which every change to them is recorded. Only the run's owner has one. */
export interface Workspace {
  journal: Journal;
  /** Runs in the user's checkout, marked as this run's so that recovery can stop it. */
  git: Git;
  worktree: Worktree;
  /** Holds the worktree, and what is kept of it. */
  dataDir: string;
  forges: Forges;
}

type Place = Pick<Workspace, "git" | "dataDir">;

export function openWorkspace(
  { git: unmarked, dataDir, forges }: Place & Pick<Workspace, "forges">,
  journal: Journal,
): Workspace {
  const { uuid } = journal.run;
  const git = unmarked.with({ [MARK_VARIABLE]: newMark(uuid) });
  return { journal, git, dataDir, forges, worktree: worktreeOf({ git, dataDir }, journal.folder, uuid) };
}

export function worktreesIn(dataDir: string): string {
  return join(dataDir, "worktrees");
}

/** The path and the branch come from the run's id, never from its log, which could name any folder. */
export function worktreeOf({ git, dataDir }: Place, { id, slug }: RunFolder, uuid: string): Worktree {
  const usual = new Worktree(
    git,
    join(worktreesIn(dataDir), `${id}-${slug}-${uuid.slice(0, 8)}`),
    `vibe/${id}-${slug}`,
  );
  if (usual.adminDir) return usual;
  // A copy of the project has the same runs, and needs worktrees of its own. This number stays if the copy is moved.
  const number = ifExists(() => statSync(join(git.cwd, ".git")))?.ino;
  const own = new Worktree(git, `${usual.path}-${number}`, usual.branch);
  return own.exists || usual.isForeign ? own : usual;
}

/** The error to give in place of a failure, if the project or the worktree is on a full disk. */
export function fullDiskOf({ journal, worktree }: Workspace): VibeError | undefined {
  const { path, traces, store } = journal.folder;
  return fullDiskError([store.root, path, traces, worktree.path, commonDirOf(store.root) ?? store.root]);
}
