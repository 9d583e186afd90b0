import { expect, test } from "vitest";
import { created, finished, logOf, paused, runOf, RUNS } from "../../e2e/conformance/logs.ts";
import { refuseAgent } from "./access.ts";
import { actionsOf, whyRunnerBarsLaunch } from "./actions.ts";
import { applyEvent } from "./fold.ts";
import { operations } from "./operations.ts";
import type { Run } from "./run.ts";
import { describePlace, describeWorktreeCopy } from "./runner-wording.ts";
import { describeActivity, describeStatus, describeStatusAndRunner } from "./status.ts";

const on = (runner: string, run: Run): Run => ({ ...run, settings: { ...run.settings, runner } });
const after = (run: Run, event: object): Run => applyEvent(run, logOf([event])[0]);
const waysOn = (run: Run) => actionsOf(run).flatMap(({ id, isWayOn }) => (isWayOn ? id : []));

test.each([
  ["local", "Queued for a slot", "Waiting for a free slot"],
  ["sandbox", "Queued for a slot · in the sandbox", "Waiting for a free slot"],
  ["box", "Queued for a slot on box", "Waiting for a free slot on box"],
])("a queued run on %s names the limit that it waits for", (runner, row, activity) => {
  const run = on(runner, RUNS.queued);
  expect([describeStatusAndRunner(run), describeActivity(run, "Wren")]).toEqual([row, activity]);
});

test("a run says why it waits for its place, and then where that is", () => {
  const waiting = after(on("cluster", RUNS.running), { type: "place_awaited", reason: "No node has room." });
  const words = "Waiting for the runner: No node has room";
  expect([describeStatus(waiting), describeActivity(waiting, "Wren")]).toEqual([words, words]);
  expect(describePlace(waiting)).toBe("cluster, waiting: No node has room.");

  const placed = after(waiting, { type: "place_entered", where: "in the pod vibe-1a", folder: "/work" });
  expect(describeStatusAndRunner(placed)).toBe("Build · on cluster");
  expect(describePlace(placed)).toBe("cluster, in the pod vibe-1a");
  expect(describeWorktreeCopy(placed)).toMatch(/copy on cluster.*within 10 seconds/);
  expect(describeStatusAndRunner(after(placed, finished("done", { outcome: "merged" })))).toBe("Merged");
});

test("a local run says nothing of runners", () => {
  const words = [describePlace, describeWorktreeCopy, whyRunnerBarsLaunch].map((describe) => describe(RUNS.running));
  expect(words).toEqual([undefined, undefined, undefined]);
});

test("the lack of a terminal is explained only where a local run would have one", () => {
  expect(whyRunnerBarsLaunch(on("box", RUNS.running))).toMatch(/runner "box".*Open its shell/);
  expect(whyRunnerBarsLaunch(on("box", RUNS.queued))).toBeUndefined();
});

test("signing in here is offered only for a run that uses this machine's login", () => {
  expect(["sandbox", "box"].map((runner) => waysOn(on(runner, RUNS.sign_in)))).toEqual([
    ["sign_in", "resume"],
    ["resume"],
  ]);
});

test.each(["runner_failed", "runner_lost"])("the obvious way on from %s is to resume", (code) => {
  expect(waysOn(on("box", runOf([created(), paused(code)])))).toEqual(["resume", "discard"]);
});

test("an agent can list the runners, but neither test nor choose one", () => {
  expect(() => refuseAgent(operations.runners.access, {})).not.toThrow();
  expect(() => refuseAgent(operations.testRunners.access, {})).toThrow("An agent can't test a runner");
  expect(() => refuseAgent(operations.create.access, { runner: "local" })).toThrow("or runner");
});
