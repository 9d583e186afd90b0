import { z } from "zod";
import { refusal, wrongState } from "../parts/part.ts";
import { Commit } from "../values.ts";
import { shortCommit } from "../wording.ts";
import { defineStage } from "./stage.ts";

/** Takes a merged change off the base again, or brings a discarded run back. */
export const undo = defineStage({
  name: "undo",
  commands: ["undo"],
  fields: ["revert_commit"],
  state: {
    /** `revert` is a commit that the base may or may not hold. */
    schema: z.object({
      revert: z
        .object({ commit: Commit, base_commit: Commit, gives_back: Commit.optional(), at: z.string() })
        .nullable(),
    }),
    initial: { revert: null },
  },
  on: {
    revert_started: ({ commit, base_commit, gives_back }, { at }) => ({
      state: { revert: { commit, base_commit, gives_back, at } },
    }),
    revert_abandoned: () => ({ state: { revert: null } }),
    reverted: ({ commit }) => ({ revert_commit: commit, state: { revert: null } }),
  },
  isUnfinished: (_run, { revert }) => revert !== null,
  refuses: {
    undo(run) {
      const { outcome, revert_commit, pull_request } = run;
      if (outcome === "merged" && pull_request)
        return refusal(run, `was merged on its forge. Revert it there: ${pull_request.url}`);
      if (outcome === "merged" || outcome === "discarded") return false;
      if (revert_commit) return refusal(run, `is already undone, by the commit ${shortCommit(revert_commit)}.`);
      if (outcome === "pull_request") return refusal(run, `is a pull request. Close or revert ${pull_request?.url}`);
      return wrongState(run, "Only a merged or discarded run can be undone. Rewind or discard it instead.");
    },
  },
});
