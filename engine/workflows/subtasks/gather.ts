import { outcomeOf } from "../../contract/due.ts";
import type { NewEvent } from "../../contract/events.ts";
import { Pause } from "../../contract/pause.ts";
import type { Run } from "../../contract/run.ts";
import { isSplit } from "../../contract/stages/subtasks.ts";
import { enterPhase } from "../../contract/transitions.ts";
import { setRef } from "../../git/commit.ts";
import { isAncestor, tipOf } from "../../git/repository.ts";
import { loadSubtasks } from "../../store/other-runs.ts";
import { changesOf } from "../../workspace/checkpoint.ts";
import { pin } from "../../workspace/refs.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { CommandContext } from "../work.ts";

export async function gather(workspace: Workspace): Promise<void> {
  const { journal } = workspace;
  await journal.write(...enterPhase(journal.run, "subtasks"), ...(await newsOf(workspace)));
  const { subtasks, changes, base } = journal.run;
  if (subtasks.some(({ outcome }) => !outcome))
    throw new Pause(
      "subtasks",
      `Each subtask lands on this run's branch. Nothing reaches ${base} before the whole is checked.`,
    );
  await journal.write({ type: "subtasks_finished" });
  if (changes.files === 0) throw new Pause("no_changes", "The subtasks changed nothing.");
}

/** The run stays paused, and needs no slot for this. If git fails, the run is set going, to fail with that. */
export async function noteSubtasks({ workspace, log }: CommandContext): Promise<void> {
  const { run } = workspace.journal;
  if (!isSplit(run) || run.status !== "paused") return;
  await log(
    ...(await newsOf(workspace).catch((): NewEvent[] => [
      { type: "run_queued", reason: "Its subtasks have changed." },
    ])),
  );
}

async function newsOf(workspace: Workspace): Promise<NewEvent[]> {
  const { journal, git, worktree } = workspace;
  const { subtasks, head, base_commit } = journal.run;
  const runs = await loadSubtasks(journal.folder.store, journal.run);
  // Read after the runs, so that it holds all that they say has landed.
  const commit = (await tipOf(git, worktree.branch)) ?? (await restoreBranch(workspace, [...runs.values()]));
  const changed = subtasks.flatMap((known): NewEvent[] => {
    const run = runs.get(known.run);
    const outcome = outcomeOf(run, known);
    return run && outcome !== known.outcome
      ? [{ type: "subtask_changed", subtask: run.id, outcome, usage: run.usage, active_ms: run.active_ms }]
      : [];
  });
  if (commit === head) return changed;
  await pin(workspace, commit);
  return [
    { type: "subtasks_gathered", commit, changes: await changesOf(workspace, base_commit ?? "", commit) },
    ...changed,
  ];
}

/** A discard removes the branch, and so may a person. Its tip was the last commit to land there. */
async function restoreBranch({ journal, git, worktree }: Workspace, subtasks: Run[]): Promise<string> {
  let tip = journal.run.head ?? "";
  for (const { merged_commit } of subtasks)
    if (merged_commit && (await isAncestor(git, tip, merged_commit))) tip = merged_commit;
  await setRef(git, `refs/heads/${worktree.branch}`, tip);
  return tip;
}
