import { z } from "zod";
import { hasTestsToTry } from "../parts/evidence.ts";
import { isAllPushed, isClosed, remoteBranchOf } from "../parts/published.ts";
import { answered, type Run } from "../run.ts";
import { Commit } from "../values.ts";
import { waivedChecks } from "./checks.ts";
import { defineStage } from "./stage.ts";

const State = z.object({
  /** A person's yes. It holds for that commit alone. */
  approval: z.object({ commit: Commit, at: z.string() }).nullable(),
  /** Once a run has been at the gate, or a doubt was raised, it needs the gate whatever its settings say. */
  required: z.boolean(),
  /** To show at the gate, until it is approved. */
  cautions: z.array(z.string()),
  /** The `base_commit` of `reviewed_commit`. */
  reviewed_base: Commit.nullable(),
  /** The agent's message for the commit that lands. */
  proposed_message: z.string().nullable(),
  /** The one that came with the latest approval. */
  commit_message: z.string().nullable(),
});
type State = z.infer<typeof State>;

const voided = (): { state: Partial<State> } => ({ state: { approval: null } });

/** What comes next is another commit, with its own yes and its own message. */
const pushed = (): { state: Partial<State> } => ({
  state: { approval: null, cautions: [], proposed_message: null, commit_message: null },
});

/** The merge gate: a person approves exactly the commit that is to be delivered. */
export const gate = defineStage({
  name: "gate",
  phase: "merge",
  fields: ["reviewed_commit"],
  state: {
    schema: State,
    initial: {
      approval: null,
      required: false,
      cautions: [],
      reviewed_base: null,
      proposed_message: null,
      commit_message: null,
    },
  },

  on: {
    approval_requested: ({ automatic, kind }) => (!automatic && kind === "merge" ? { state: { required: true } } : {}),
    approval_resolved(answer, { run, at }) {
      const commit = answered(run, answer)?.commit;
      if (!commit || answer.withdrawn || answer.kind !== "merge") return {};
      const yes = { approval: { commit, at }, commit_message: answer.commit_message ?? null, cautions: [] };
      return { reviewed_commit: commit, state: { reviewed_base: run.base_commit, ...(answer.approved && yes) } };
    },
    pull_request_requested: ({ commit, commit_message }, { at }) => ({
      state: { approval: { commit, at }, required: true, ...(commit_message && { commit_message }) },
    }),
    push_allowed: ({ commit }, { at }) => ({ state: { approval: { commit, at } } }),
    pull_request_opened: pushed,
    branch_pushed: pushed,
    branch_updated: pushed,
    commit_message_proposed: ({ text }) => ({ state: { proposed_message: text } }),
    caution_raised: ({ text }, { state }) => ({
      state: { approval: null, required: true, cautions: [...new Set([...state.cautions, text])] },
    }),
    base_merged: ({ commit }, { run, state: { approval } }) => ({
      state: { approval: approval?.commit === run.head ? { ...approval, commit } : null },
    }),
    checks_waived({ commit, approved, commit_message = null }, { run, state, at }) {
      // Nobody has seen its cautions, if it has any.
      if (!approved || state.cautions.length > 0) return { state: { approval: null, required: true } };
      const yes = { approval: { commit, at }, required: true, commit_message, reviewed_base: run.base_commit };
      return { reviewed_commit: commit, state: yes };
    },
    checks_requested: () => ({ state: { approval: null, required: true } }),
    settings_changed: ({ checks, setup }) => ((checks ?? setup) ? voided() : {}),
    // With a waiver, a failure counts once it is handed to the agent or to a person.
    validation_finished: ({ passed }, { run }) => (passed || waivedChecks(run) ? {} : voided()),
    message_queued: ({ kind }) => (kind === "check_failure" ? voided() : {}),
    paused: ({ code }) =>
      ["pull_request_failed", "pull_request_closed", "checks_failed"].includes(code) ? voided() : {},
    conflicts_found: voided,
    rewind_started: voided,
    restored: voided,
    rewound: () => ({ state: { proposed_message: null } }),
  },

  next(run, { approval, required }) {
    if (isAllPushed(run) || isClosed(run)) return undefined;
    // A change that its reviewer objects to never lands unseen, and nor does one that others' words may have led to.
    const isGated =
      required || run.settings.gates.includes("merge") || run.review?.approved === false || !!remoteBranchOf(run);
    return isGated && approval?.commit !== run.head ? "gate" : undefined;
  },
  meanwhile: (run) => (run.approvals[0]?.kind === "merge" && hasTestsToTry(run) ? "try_tests" : undefined),
});

/** When a person approved the run's head, if they have. */
export function approvedAt(run: Run): string | undefined {
  const { approval } = gate.stateOf(run);
  return approval?.commit === run.head ? approval.at : undefined;
}
