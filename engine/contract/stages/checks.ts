import { z } from "zod";
import type { ErrorBody } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { refusal, wrongState, type Before } from "../parts/part.ts";
import { canResume, isActive, isAtGate, type CheckResult, type Run } from "../run.ts";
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
  /** What a person did to make the checks due, if it was a person. A failure then goes to them, and not to the agent. */
  occasion: z.enum(["request", "waiver", "edit"]).nullable(),
  /** A person's leave for this commit to go on though these checks fail. */
  waiver: z.object({ commit: Commit, commands: z.array(z.string()) }).nullable(),
  on_base: z.array(z.object({ command: z.string(), commit: Commit, passed: z.boolean() })),
});
type State = z.infer<typeof State>;

const UNCHECKED = { checks: [], state: { checked: null, waiver: null, fixes: 0, rewrites: 0 } };

/** No head goes further until every check has passed on it, or a person has waived those that fail. */
export const checks = defineStage({
  name: "checks",
  commands: ["check", "waive"],
  phase: "checks",
  fields: ["checks"],
  state: {
    schema: State,
    initial: { checked: null, fixes: 0, last_fix: null, rewrites: 0, occasion: null, waiver: null, on_base: [] },
  },

  on: {
    // Resuming gives the agent fresh attempts. Waiting for a slot on the way does not.
    run_queued: (_event, { run }) => (isActive(run) ? {} : { state: { fixes: 0, rewrites: 0 } }),
    message_queued({ kind }, { run, state }) {
      if (kind === "build") return {};
      if (kind !== "conflict" && kind !== "check_failure") return { state: { fixes: 0, occasion: null } };
      const check = kind === "conflict" ? null : (run.checks.at(-1)?.command ?? "");
      return { state: { fixes: state.fixes + 1, last_fix: { head: run.head, check }, waiver: null } };
    },
    turn_started: (_event, { run }) => (run.phase === "review" ? {} : { state: { rewrites: 0 } }),
    committed: ({ cause }, { state }) => ({
      state: { rewrites: cause === "checks" || cause === "hook" ? state.rewrites + 1 : 0 },
    }),
    validation_started: ({ command, call, commit }, before) =>
      withResult(before, { command, call, commit, passed: null, exit_code: null, duration_ms: null }),
    validation_finished: ({ command, call, commit, passed, exit_code, duration_ms }, before) =>
      withResult(before, { command, call, commit, passed, exit_code, duration_ms }),
    base_checked: ({ command, commit, passed }, { run, state }) => ({
      checks: run.checks.map((check) => (check.command === command ? { ...check, passed_on_base: passed } : check)),
      state: { on_base: [...state.on_base.filter((known) => known.command !== command), { command, commit, passed }] },
    }),
    checks_passed: ({ commit }) => ({ state: { checked: commit, occasion: null } }),
    checks_excused: ({ commit, commands }, { run }) => ({
      checks: run.checks.map((check) => (commands.includes(check.command) ? { ...check, waived: true } : check)),
      state: { checked: commit, occasion: null },
    }),
    checks_waived: ({ commit, commands }) => ({ state: { waiver: { commit, commands }, occasion: "waiver" as const } }),
    checks_requested: () => ({
      ...UNCHECKED,
      state: { ...UNCHECKED.state, occasion: "request" as const, on_base: [] },
    }),
    settings_changed: ({ checks: commands, setup }, { state }) =>
      (commands ?? setup) ? { ...UNCHECKED, state: { ...UNCHECKED.state, on_base: setup ? [] : state.on_base } } : {},
    take_back_started: (_event, { run }) => (isActive(run) ? { state: { occasion: "edit" as const } } : {}),
    base_merged: ({ commit }, { run, state: { waiver } }) => ({
      state: { waiver: waiver?.commit === run.head ? { ...waiver, commit } : null },
    }),
    conflicts_found: () => ({ state: { checked: null } }),
    rewound: () => ({ checks: [], state: { checked: null, waiver: null } }),
    restored: () => ({ state: { checked: null, waiver: null } }),
    merged: onlyPassed,
    pull_request_opened: onlyPassed,
    branch_pushed: onlyPassed,
    branch_updated: onlyPassed,
    paused: (event, before) => ({
      ...onlyEnded(event, before),
      state: { occasion: null, ...(event.code === "checks_failed" && { waiver: null }) },
    }),
    interrupted: onlyEnded,
    run_finished: onlyEnded,
  },

  next({ head }, { rewrites, checked }) {
    if (rewrites >= LIMITS.fixAttempts) return "pause_unsettled";
    return checked === head ? undefined : "check";
  },
  refuses: {
    check: (run) => whyNotAtRest(run) || (run.changes.files === 0 && refusal(run, "has no change to check.")),
    waive: (run) =>
      whyNotAtRest(run) ||
      ((isAtGate(run) || failingChecks(run).length === 0) &&
        refusal(run, "has no failing check to waive.", { action: "show", target: run.id })),
  },
});

/** The run's checks that fail on its head. A commit hook that refuses it is not among them, and can't be waived. */
export function failingChecks({ checks: results, settings, head }: Run): CheckResult[] {
  return results.filter(
    ({ command, commit, passed }) => passed === false && commit === head && settings.checks.includes(command),
  );
}

/** The checks that a person has waived for the run's head. Undefined if they have waived none. */
export function waivedChecks(run: Run): string[] | undefined {
  const { waiver } = checks.stateOf(run);
  return waiver?.commit === run.head ? waiver.commands : undefined;
}

/** Setting a run going again must not give its agent a turn that nobody asked for. */
function whyNotAtRest(run: Run): ErrorBody | false {
  if (!canResume(run) && !run.approvals.some(({ kind }) => kind === "merge"))
    return wrongState(
      run,
      run.status === "done" ? "It has no checks to come." : "Let it come to its merge gate, or pause.",
    );
  const isOwed = run.queue.some(({ kind }) => kind !== "check_failure");
  return isOwed && wrongState(run, "Its agent has work to finish first. Resume it.");
}

function withResult({ run, state }: Before<State>, result: Omit<CheckResult, "passed_on_base">): Pick<Run, "checks"> {
  const others = run.checks.filter((check) => check.commit === result.commit && check.command !== result.command);
  const known = state.on_base.find(({ command, commit }) => command === result.command && commit === run.base_commit);
  return { checks: [...others, { ...result, passed_on_base: known?.passed ?? null }] };
}

/** A commit hook that once refused this commit has now accepted it. */
function onlyPassed(_event: unknown, { run }: Before<State>): Pick<Run, "checks"> {
  return { checks: run.checks.filter(({ passed, waived }) => passed === true || waived) };
}

/** A stopped run has nothing under way. */
function onlyEnded(_event: unknown, { run }: Before<State>): Pick<Run, "checks"> {
  return { checks: run.checks.filter(({ passed }) => passed !== null) };
}
