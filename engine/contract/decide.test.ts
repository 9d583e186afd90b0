import { describe, expect, test } from "vitest";
import { LOG_NAMES, readLog, runAfter, statesOf } from "../../e2e/support/recorded.ts";
import { allows, nextStep, refusalOf, unfinishedStage } from "./decide.ts";
import { foldedRunSchema, PARTS } from "./fold.ts";
import { STAGES } from "./stages/workflows.ts";

const COMMANDS = [
  "edit",
  "start",
  "resume",
  "cancel",
  "send",
  "budget",
  "discard",
  "undo",
  "rewind",
  "pr",
  "handOver",
] as const;
const KEEPERS = [...PARTS, ...STAGES];

test.each([
  ["draft", "run_created", "edit start budget discard"],
  ["undo", "run_started", "cancel send budget discard"],
  ["undo", "turn_started", "cancel send budget discard rewind handOver"],
  ["plan-rejected", "approval_requested", "cancel send budget discard rewind"],
  ["rejected", "approval_requested", "cancel send budget discard rewind pr handOver"],
  ["rejected", "paused", "resume cancel send budget discard rewind pr handOver"],
  ["checks-fail", "paused", "resume cancel send budget discard rewind handOver"],
  ["budget", "paused", "cancel send budget discard rewind handOver"],
  ["terminal", "paused", "resume cancel send budget discard rewind"],
  ["undo", "landing_started", "cancel budget discard"],
  ["undo", "merged", "cancel budget discard"],
  ["undo", "run_finished", "undo"],
  ["undo", "reverted", ""],
  ["plan-to-pull-request", "pull_request_requested", "cancel send budget discard rewind pr handOver"],
  ["plan-to-pull-request", "push_started", "cancel budget discard rewind handOver"],
  ["plan-to-pull-request", "run_finished", "send"],
  ["discard-and-restore", "run_finished", "undo"],
] as const)("%s, after %s, allows: %s", (log, event, allowed) => {
  expect(COMMANDS.filter((command) => allows(runAfter(log, event), command)).join(" ")).toBe(allowed);
});

test("a refusal says why in words that suit any interface, and carries its remedy", () => {
  expect(refusalOf(runAfter("budget", "paused"), "resume")).toEqual({
    code: "wrong_state",
    message: expect.stringMatching(/^Run 1a is paused\. It has used its budget of /),
    remedy: { action: "budget", target: "1a" },
  });
  const messages = LOG_NAMES.flatMap(statesOf).flatMap((run) => COMMANDS.map((name) => refusalOf(run, name)?.message));
  expect([...new Set(messages)].filter((message) => /vibe |--/.test(message ?? ""))).toEqual([]);
});

test.each([
  ["undo", "checks_passed", undefined],
  ["undo", "landing_started", "merge"],
  ["undo", "work_kept", "merge"],
  ["undo", "run_finished", undefined],
  ["undo", "revert_started", "undo"],
  ["killed-while-landing", "landing_abandoned", undefined],
  ["plan-to-pull-request", "push_started", undefined],
  ["plan-to-pull-request", "pull_request_opened", "pull_request"],
  ["follow-up-and-rewind", "rewind_started", "rewind"],
  ["rewind-fails", "rewind_abandoned", undefined],
  ["discard-and-restore", "work_kept", "discard"],
  ["terminal", "terminal_opened", "terminal"],
] as const)("a host that dies in %s after %s leaves unfinished: %s", (log, event, stage) => {
  expect(unfinishedStage(runAfter(log, event))?.name).toBe(stage);
});

test("a landing is seen through before a step that an earlier stage would take", () => {
  const landing = runAfter("undo", "landing_started");
  const { queue } = runAfter("undo", "run_created");
  expect(nextStep({ ...runAfter("undo", "checks_passed"), queue })?.step).toBe("turn");
  expect(nextStep({ ...landing, queue })?.step).toBe("settle");
});

describe("each part and stage", () => {
  test("has a name and fields of its own", () => {
    const claimed = [...KEEPERS.map(({ name }) => `progress.${name}`), ...KEEPERS.flatMap(({ fields }) => fields)];
    expect(claimed.filter((name, index) => claimed.indexOf(name) !== index)).toEqual([]);
  });

  test("writes only those", () => {
    const trespasses = LOG_NAMES.flatMap((name) => {
      const states = statesOf(name);
      return readLog(name).flatMap(({ at, event }, index) => {
        const run = states[index - 1] ?? states[0]!;
        return KEEPERS.flatMap((part) =>
          part
            .reducersFor(event.type)
            .flatMap((reduce) => Object.keys(reduce(event, { run, state: part.stateOf(run), at })))
            .filter((field) => field !== "state" && !part.fields.some((own) => own === field))
            .map((field) => `${part.name} writes ${field} on ${event.type}`),
        );
      });
    });
    expect(trespasses).toEqual([]);
  });

  test("keeps a state that its schema takes, or run.json would never be used", () => {
    const schema = foldedRunSchema();
    expect(LOG_NAMES.flatMap(statesOf).flatMap((run) => schema.safeParse(run).error ?? [])).toEqual([]);
  });
});
