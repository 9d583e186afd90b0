import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { describeStatus } from "../../engine/contract/status.ts";
import { WHY_NO_TERMINAL } from "../cli/terminal.ts";
import { LATER_RUNS, storeLaterRuns } from "../support/later-runs.ts";
import { suite } from "../support/suite.ts";
import { createWorld, type World } from "../support/world.ts";
import { Tui } from "../tui/tui.ts";

const IDS = Object.keys(LATER_RUNS);

function laterWorld(): World {
  const world = createWorld();
  storeLaterRuns(world);
  return world;
}

function logsOf(world: World) {
  return IDS.map((id) => world.log(id).envelopes);
}

test("a later Vibe's values and keys are read as they are, from the log and from run.json, and nothing is appended", async () => {
  const world = laterWorld();
  const logs = logsOf(world);
  const host = await world.host();

  const runs = await host.call("list", {});

  expect(runs.map((run) => [describeStatus(run), run.warning])).toEqual(IDS.map((id) => [LATER_RUNS[id].state, null]));
  expect(runs[0]).toMatchObject({ settings: LATER_RUNS["1a"].settings, reason_code: "usage_limit" });
  expect(await Promise.all(IDS.map((run) => host.call("events", { run })))).toEqual(logs);
  const snapshots = () => IDS.map((id) => statSync(world.log(id).file("run.json")).ino);
  const written = snapshots();
  expect(await (await world.host()).call("list", {})).toEqual(runs);
  expect(snapshots()).toEqual(written);
  expect(logsOf(world)).toEqual(logs);
});

test("a run that needs a later feature, workflow or status refuses every change", async () => {
  const world = laterWorld();
  world.project.write({ ".vibe/tool-output/003-later/3a/c1.txt": "output" });
  const doneLog = world.log("3a").file("events.jsonl");
  world.root.write({ [doneLog]: world.root.read(doneLog).replace('"quick"', '"survey"') });
  const logs = logsOf(world);
  const host = await world.host();

  for (const [run, lack] of Object.entries({ "4a": "timed_out", "6a": "tournament", "7a": "fleets" })) {
    const refusal = { code: "wrong_state", message: expect.stringMatching(`needs a newer Vibe.*"${lack}"`) };
    await expect(host.call("resume", { run })).rejects.toMatchObject(refusal);
    await expect(host.call("approve", { run, approval: "a9" })).rejects.toMatchObject(refusal);
    await expect(host.call("cancel", { run, force: true })).rejects.toMatchObject(refusal);
    await expect(host.call("discard", { run })).rejects.toMatchObject(refusal);
  }
  expect(await host.call("prune", { older_than_days: 0 })).toMatchObject({
    runs: [],
    warnings: [expect.stringContaining("Run 3a needs a newer Vibe")],
  });
  expect(logsOf(world)).toEqual(logs);
});

test("any other such run can be carried on or ended, but a later kind of approval can't be answered", async () => {
  const world = laterWorld();
  const host = await world.host();

  await expect(host.call("approve", { run: "2a", approval: "a9" })).rejects.toThrow('of the kind "vote"');
  expect(await host.call("discard", { run: "2a" })).toMatchObject({ outcome: "discarded" });

  await host.call("resume", { run: "1a" });
  expect(await world.log().status("done")).toMatchObject({ outcome: "merged", settings: LATER_RUNS["1a"].settings });
  expect(world.agent.prompts[0]).toContain("Rename it");
});

test("the CLI shows each, and suggests no command that would be refused", async () => {
  const world = laterWorld();

  const commands = [["list"], ["history"], ...IDS.map((id) => ["show", id])];
  const results = await Promise.all(commands.map((command) => world.vibe(...command)));

  for (const result of results)
    expect(result).toMatchObject({ exitCode: 0, stderr: "", stdout: expect.not.stringContaining("undefined") });
  const shown = Object.fromEntries(IDS.map((id, index) => [id, results[index + 2].stdout]));
  for (const id of IDS) expect(shown[id]).toContain(`${id}: ${LATER_RUNS[id].state}`);
  for (const id of ["4a", "6a", "7a"]) expect(shown[id]).toMatch(/Update Vibe to [^\n]*\n$/);
  expect(shown["2a"]).toContain("Update Vibe to answer it.");
  expect(shown["2a"].match(/(?<=^ {2}vibe )\w+/gm)).toEqual([
    "send",
    "cancel",
    "budget",
    "set",
    "set",
    "discard",
    "shell",
  ]);
});

suite("a later Vibe's runs in the terminal UI", WHY_NO_TERMINAL, () => {
  test("are each shown", async () => {
    const tui = await Tui.open(laterWorld());

    for (const id of ["7a", "6a", "5a", "2a", "1a", "4a", "3a"]) {
      await tui.shows(`${id} Later task`);
      await tui.shows(`┃ ${LATER_RUNS[id].state}`);
      if (id === "1a") await tui.shows("The vote was approved by you, from the CLI");
      expect(tui.screen).not.toMatch(/undefined|not iterable|Cannot read/);
      tui.tmux("send-keys", "Down");
    }
  });
});
