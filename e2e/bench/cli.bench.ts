import { execaSync } from "execa";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Work } from "../fixtures/bench-agent/main.ts";
import { BUILT_CLI, BUILT_FIXTURES } from "../support/paths.ts";
import type { World } from "../support/world.ts";
import { AGENT, benchWorld, costOf, mediansOf, multiplyRuns, promptFor, reportRatio, timeOf } from "./measure.ts";

const PEER = "acpx@0.19.1";
const LARGE: Work = { chunks: 100_000, calls: 2000 };

function peerProgram(): string {
  const folder = join(BUILT_FIXTURES, PEER);
  const program = join(folder, "node_modules/acpx/dist/cli.js");
  if (!existsSync(program)) execaSync("npm", ["install", "--prefix", folder, "--ignore-scripts", PEER]);
  return program;
}

const vibeRun = (world: World, work: Work) => () =>
  costOf(world, [BUILT_CLI, "run", promptFor(work), "--gates", "none", "--json"]);

function peerRun(work: Work) {
  const world = benchWorld();
  const args = [
    peerProgram(),
    "--agent",
    `node ${AGENT}`,
    "--approve-all",
    "--format",
    "json",
    "exec",
    promptFor(work),
  ];
  return () => costOf(world, args);
}

test("one turn", async () => {
  const [own, peer] = await mediansOf(vibeRun(benchWorld(), {}), peerRun({}));
  reportRatio("A whole one-turn run, against `acpx exec`", "seconds", own, peer, 0.6);
});

test("a flood", async () => {
  const world = benchWorld();
  const tenfold: Work = { chunks: 1_000_000, calls: 20_000 };
  const [own, peer, larger] = await mediansOf(vibeRun(world, LARGE), peerRun(LARGE), vibeRun(world, tenfold));
  expect(world.log("2a").text).toBe(Array.from({ length: 1_000_000 }, (_, index) => `word${index + 1} `).join(""));
  expect(world.log("2a").all("tool_returned")).toHaveLength(20_000);
  reportRatio("The same with 100,000 chunks and 2,000 tool calls: time", "seconds", own, peer, 0.4);
  reportRatio("The same: peak memory", "mebibytes", own, peer, 1);
  reportRatio("Ten times that, against the row above: time", "seconds", larger, own, 11);
  reportRatio("Ten times that: peak memory", "mebibytes", larger, own, 1.5);
});

test("listing nothing", async () => {
  const world = benchWorld();
  // The probe would add as much to each as Node itself takes.
  const [own, bare] = await mediansOf(
    () => timeOf(world, [BUILT_CLI, "list"]),
    () => timeOf(world, ["-e", "0"]),
  );
  reportRatio("`vibe list` with no runs, against `node -e 0`", "seconds", own, bare, 2.5);
});

test("listing", async () => {
  const [many, one] = [benchWorld(), benchWorld()];
  for (const world of [many, one]) await vibeRun(world, {})();
  multiplyRuns(many, 1000);
  expect((await many.vibe("list", "--json")).json).toHaveLength(1000);
  const [own, reference] = await mediansOf(
    () => costOf(many, [BUILT_CLI, "list"]),
    () => costOf(one, [BUILT_CLI, "list"]),
  );
  reportRatio("`vibe list` with 1,000 runs, against one", "seconds", own, reference, 2);
});
