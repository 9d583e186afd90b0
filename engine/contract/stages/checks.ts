import { z } from "zod";
import { LIMITS } from "../limits.ts";
import type { Before } from "../parts/part.ts";
import { isActive, type CheckResult, type Run } from "../run.ts";
import { Commit } from "../values.ts";
import { defineStage } from "./stage.ts";

const State = z.object({
  /** The commit on which every check passed. */
  checked: Commit.nullable(),
  /** Failures and conflicts handed to the agent since a person last steered. */
  fixes: z.int(),
  /** The last of them: the run's head then, and the check, or null for a conflict. */
  last_fix: z.object({ head: Commit.nullable(), check: z.string().nullable() }).nullable(),
  /** Checkpoints in a row that a check or a hook caused. */
  rewrites: z.int(),
});
type State = z.infer<typeof State>;

/** No head goes further until every check has passed on it. */
export const checks = defineStage({
  name: "checks",
  phase: "checks",
  fields: ["checks"],
  state: { schema: State, initial: { checked: null, fixes: 0, last_fix: null, rewrites: 0 } },

  on: {
    // Resuming gives the agent fresh attempts. Waiting for a slot on the way does not.
    run_queued: (_event, { run }) => (isActive(run) ? {} : { state: { fixes: 0, rewrites: 0 } }),
    message_queued({ kind }, { run, state }) {
      if (kind === "build") return {};
      if (kind !== "conflict" && kind !== "check_failure") return { state: { fixes: 0 } };
      const check = kind === "conflict" ? null : (run.checks.at(-1)?.command ?? "");
      return { state: { fixes: state.fixes + 1, last_fix: { head: run.head, check } } };
    },
    turn_started: (_event, { run }) => (run.phase === "review" ? {} : { state: { rewrites: 0 } }),
    committed: ({ cause }, { state }) => ({
      state: { rewrites: cause === "checks" || cause === "hook" ? state.rewrites + 1 : 0 },
    }),
    validation_started: ({ command, call, commit }, { run }) =>
      withResult(run, { command, call, commit, passed: null, exit_code: null, duration_ms: null }),
    validation_finished: ({ command, call, commit, passed, exit_code, duration_ms }, { run }) =>
      withResult(run, { command, call, commit, passed, exit_code, duration_ms }),
    checks_passed: ({ commit }) => ({ state: { checked: commit } }),
    conflicts_found: () => ({ state: { checked: null } }),
    rewound: () => ({ checks: [], state: { checked: null } }),
    restored: () => ({ state: { checked: null } }),
    merged: onlyPassed,
    pull_request_opened: onlyPassed,
    paused: onlyEnded,
    interrupted: onlyEnded,
    run_finished: onlyEnded,
  },

  next({ head }, { rewrites, checked }) {
    if (rewrites >= LIMITS.fixAttempts) return "pause_unsettled";
    return checked === head ? undefined : "check";
  },
});

function withResult(run: Run, result: CheckResult): Pick<Run, "checks"> {
  const others = run.checks.filter((check) => check.commit === result.commit && check.command !== result.command);
  return { checks: [...others, result] };
}

/** A commit hook that once refused this commit has now accepted it. */
function onlyPassed(_event: unknown, { run }: Before<State>): Pick<Run, "checks"> {
  return { checks: run.checks.filter(({ passed }) => passed) };
}

/** A stopped run has nothing under way. */
function onlyEnded(_event: unknown, { run }: Before<State>): Pick<Run, "checks"> {
  return { checks: run.checks.filter(({ passed }) => passed !== null) };
}
