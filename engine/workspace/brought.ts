// The user's uncommitted edits that a run begins with.
import { join } from "node:path";
import { VibeError } from "../contract/errors.ts";
import { brought } from "../contract/parts/brought.ts";
import { isQuestion } from "../contract/run.ts";
import { listNames } from "../contract/wording.ts";
import { setRef } from "../git/commit.ts";
import { hasDotGit } from "../git/git-dirs.ts";
import { PathSet } from "../git/path-set.ts";
import { listUntracked } from "../git/repository.ts";
import { newlyIgnored, takeSnapshot, type Snapshot } from "../git/snapshot.ts";
import { statusOf } from "../git/status.ts";
import { wholeList } from "../store/attachments.ts";
import type { Journal } from "../store/journal.ts";
import { changesOf } from "./checkpoint.ts";
import { keptRefOf } from "./refs.ts";
import type { Workspace } from "./workspace.ts";

const NO_CHANGES = { files: 0, additions: 0, deletions: 0 };

/** In a task they are part of the change. In a question they are part of the code that is read. */
export async function takeChanges(workspace: Workspace): Promise<void> {
  const { journal, git } = workspace;
  const { run } = journal;
  const copied = await Promise.all(
    run.settings.copy.map((glob) => listUntracked(git, glob.replaceAll("\\", "/").replace(/^\.\/|\/$/g, ""))),
  );
  const status = await statusOf(git, new PathSet(copied.flat()));
  const { head, branch, unmerged, unfit } = status;
  if (!head) throw new VibeError("no_commits", "Your branch has no commit yet. Make a first commit, then resume.");
  if (!isQuestion(run) && (branch !== run.base || unmerged.size > 0)) {
    const problem =
      unmerged.size > 0
        ? "Your checkout has conflicts. Resolve them"
        : `Your checkout is no longer on ${run.base}. Switch back`;
    throw new VibeError("wrong_state", `Your edits could not be taken. ${problem}, then resume.`);
  }
  const ignored = await newlyIgnored(git, head);
  const withheld = new PathSet([".vibe", ...ignored, ...status.excluded]);
  const snapshot = await takeSnapshot(git, head, { changed: status.changed.filter((path) => !withheld.covers(path)) });
  const { commit, staged, files } = snapshot;
  if (files.length > 0) await setRef(git, keptRefOf(run, "yours"), staged === head ? commit : staged);
  const base_commit = isQuestion(run) ? commit : head;
  journal.append({
    type: "changes_taken",
    ...snapshot,
    base_commit,
    changes: base_commit === commit ? NO_CHANGES : await changesOf(workspace, head, commit),
  });
  const taken = new Set(files);
  const repositories = status.changed.filter((path) => !taken.has(path) && hasDotGit(join(git.cwd, path)));
  const left = [...ignored, ...unfit, ...repositories];
  if (left.length > 0)
    journal.append({
      type: "notice",
      message: `The run lacks your changes to ${listNames(left)}. Ignored files, other repositories and files over 50 MiB are not taken.`,
    });
  await journal.write();
}

/** Undefined unless the run began with some. */
export function changesTaken({ folder, run }: Journal): Snapshot | undefined {
  const { taken } = brought.stateOf(run);
  if (!taken || taken.paths.files.length === 0) return undefined;
  return {
    commit: taken.commit,
    staged: taken.staged,
    files: wholeList(folder, taken.paths),
    digests: wholeList(folder, taken.digests),
  };
}
