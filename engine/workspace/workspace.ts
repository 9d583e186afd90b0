import { statSync } from "node:fs";
import { join } from "node:path";
import { knownKeys } from "../agents/profiles/keys.ts";
import { VibeError } from "../contract/errors.ts";
import { commonDirOf } from "../git/git-dirs.ts";
import type { Git } from "../git/git.ts";
import { isTracked } from "../git/repository.ts";
import { Worktree } from "../git/worktree.ts";
import type { Journal } from "../store/journal.ts";
import type { RunFolder } from "../store/layout.ts";
import { fullDiskError } from "../system/disk.ts";
import { ifExists } from "../system/files.ts";
import { MARK_VARIABLE, newMark } from "../system/process-tree.ts";
import type { Project } from "../tasks/project.ts";

/** A run whose claim this host holds, with what is needed to change it. */
export interface HeldRun {
  project: Project;
  journal: Journal;
  /** Runs in the user's checkout, marked as this run's so that recovery can stop it. */
  git: Git;
  worktree: Worktree;
}

export function holdRun(project: Project, journal: Journal): HeldRun {
  const { uuid } = journal.run;
  journal.secrets.add(...knownKeys(project));
  const git = project.git.with({ [MARK_VARIABLE]: newMark(uuid) });
  return { project, journal, git, worktree: worktreeOf({ ...project, git }, journal.folder, uuid) };
}

export function worktreesIn(dataDir: string): string {
  return join(dataDir, "worktrees");
}

/** The path and the branch come from the run's id, never from its log, which could name any folder. */
export function worktreeOf({ git, dataDir }: Project, { id, slug }: RunFolder, uuid: string): Worktree {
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
export function fullDiskOf({ project, journal, worktree }: HeldRun): VibeError | undefined {
  const { path, traces } = journal.folder;
  return fullDiskError([project.root, path, traces, worktree.path, commonDirOf(project.root) ?? project.root]);
}

/** A log that came with the repository holds somebody else's commands and permissions. */
export async function refuseForeignRun({ git, store }: Project, folder: RunFolder): Promise<void> {
  if (!(await isTracked(git, store.relative(folder.log)))) return;
  const advice = `If it is yours, run "git rm -r --cached .vibe/tasks" and try again.`;
  throw new VibeError("forbidden", `Run ${folder.id} is committed to this repository, so Vibe won't run it. ${advice}`);
}
