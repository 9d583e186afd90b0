import { z } from "zod";
import { FileList } from "../run.ts";
import { Commit } from "../values.ts";
import { definePart, type Before } from "./part.ts";

/** `head` and `base_commit` are the run's own from before the conflict. */
const PastConflict = FileList.extend({
  own: z.boolean(),
  /** The files as git left them, until the checks have passed on a resolution. */
  commit: Commit.nullable(),
  head: Commit.nullable(),
  base_commit: Commit.nullable(),
  /** Whether the run has paused for a person to choose. */
  shown: z.boolean(),
});
export type PastConflict = z.infer<typeof PastConflict>;

const State = z.object({ past: z.array(PastConflict) });
type State = z.infer<typeof State>;

/** Every conflict that the worktree has had. None is forgotten, since a rewind can bring its markers back. */
export const conflicts = definePart({
  name: "conflicts",
  state: { schema: State, initial: { past: [] } },
  on: {
    conflicts_found: ({ files, files_file, own = false, commit = null }, { run: { head, base_commit }, state }) => ({
      state: { past: [...state.past, { files, files_file, own, commit, head, base_commit, shown: false }] },
    }),
    checks_passed: settled,
    checks_excused: settled,
    paused: ({ code }, { state }) =>
      code === "conflict" ? { state: { past: state.past.map((past) => ({ ...past, shown: true })) } } : {},
  },
});

function settled(_event: unknown, { state }: Before<State>): { state: State } {
  return { state: { past: state.past.map((past) => ({ ...past, commit: null })) } };
}
