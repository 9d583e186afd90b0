// The workspace as the log has it: the run's commits, its worktree, and what is in no commit.
import { z } from "zod";
import { phaseIs } from "../phases.ts";
import { FileList, type Run } from "../run.ts";
import { Commit, isRequest, type Changes } from "../values.ts";
import { definePart, type Before } from "./part.ts";

const State = z.object({
  /** Whether the worktree exists, and is set up. */
  ready: z.boolean(),
  copied: FileList,
  left_out: z.array(FileList),
  /** Each commit of the base that the run has been measured from, oldest first. */
  bases: z.array(Commit),
  /** Of the base's latest commits. */
  subjects: z.array(z.string()),
  /** Whether any change in the worktree comes from a turn that was only to read. */
  read_only: z.boolean(),
  /** How many `teardown` commands have ended in this worktree. */
  torn_down: z.int(),
});
type State = z.infer<typeof State>;

const mayChange = (): { state: Partial<State> } => ({ state: { read_only: false } });

export const checkout = definePart({
  name: "checkout",
  fields: ["branch", "worktree", "head", "base_commit", "changes", "kept_ref", "kept_files"],
  state: {
    schema: State,
    initial: {
      ready: false,
      copied: { files: [] },
      left_out: [],
      bases: [],
      subjects: [],
      read_only: false,
      torn_down: 0,
    },
  },

  on: {
    run_started: ({ base_commit, branch, worktree }, before) => ({
      ...moved({ commit: before.run.head ?? base_commit, base_commit }, before),
      branch,
      worktree,
    }),
    worktree_ready: ({ copied: files, copied_file: files_file, worktree, subjects = [] }, { run }) => ({
      worktree: worktree ?? run.worktree,
      state: { ready: true, copied: { files, files_file }, subjects, torn_down: 0 },
    }),
    worktree_lost: () => ({ state: { ready: false } }),
    worktree_removed: () => ({ worktree: null, state: { ready: false } }),
    // A run that was done is taken up again. Only an answered one may still have its worktree.
    run_queued: (_event, { run }) =>
      run.status === "done"
        ? { kept_ref: null, ...(run.outcome !== "answered" && { state: { ready: false, torn_down: 0 } }) }
        : {},
    forge_fetched: (event, before) =>
      event.commit ? moved(event, { ...before, state: { ...before.state, bases: [] } }) : {},
    changes_taken: moved,
    committed: moved,
    base_merged: moved,
    subtasks_gathered: moved,
    rewound: moved,
    restored(event, before) {
      const change = moved(event, before);
      return { ...change, kept_ref: null, state: { ...change.state, ready: false, torn_down: 0 } };
    },
    files_left_out: ({ files, files_file }, { state }) => ({
      state: { left_out: [...state.left_out, { files, files_file }] },
    }),
    files_kept: ({ folder, files, files_file }, { run }) => ({
      kept_files: [...run.kept_files, { folder, files, files_file }],
    }),
    teardown_finished: (_event, { state }) => ({ state: { torn_down: state.torn_down + 1 } }),
    work_kept: ({ ref }) => ({ kept_ref: ref }),

    turn_started: (_event, { run }) => ({ state: { read_only: phaseIs("readOnly", run.phase) } }),
    // From each of these on, a person may edit the worktree.
    approval_requested: ({ automatic, kind }) => (automatic || isRequest(kind) ? {} : mayChange()),
    review_finished: mayChange,
    paused: mayChange,
    run_finished: ({ status }, { run }) => ({ ...mayChange(), worktree: status === "done" ? null : run.worktree }),
  },
});

/** Whether the run has a worktree that is set up. */
export function isReady(run: Run): boolean {
  return checkout.stateOf(run).ready;
}

function moved(
  to: { commit?: string; base_commit?: string; changes?: Changes },
  { run, state }: Before<State>,
): Pick<Run, "head" | "base_commit" | "changes"> & { state: Partial<State> } {
  const { commit = null, base_commit = run.base_commit, changes = run.changes } = to;
  const bases = base_commit ? [...state.bases.filter((known) => known !== base_commit), base_commit] : state.bases;
  return { head: commit, base_commit, changes, state: { bases } };
}
