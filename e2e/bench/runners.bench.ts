import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { Served } from "../server/serve.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { REMOTE_RUNNERS, RUNNERS_APART, runnerSuites, worldOn } from "../support/runners/index.ts";
import type { World } from "../support/world.ts";
import { costOf, mediansOf, reportFigure, reportMargin, reportMemory, ticksOf } from "./measure.ts";

const RUNS = 20;
const SECONDS = 30;

/** Of the host and its helpers, such as `ssh`. A page that several of them share counts once. */
function footprintOf(world: World, host: number) {
  const pids = world.processes().map(({ pid }) => pid);
  const sizes = pids.map((pid) => Number(/^Pss:\s+(\d+)/m.exec(readIfThere(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0));
  return {
    mebibytes: sizes.reduce((sum, size) => sum + size) / 1024,
    processes: pids.length,
    descriptors: readdirSync(`/proc/${host}/fd`).length,
  };
}

function readIfThere(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

runnerSuites(RUNNERS_APART, (on) => {
  test("a one-turn run", async () => {
    const { world } = await worldOn(on);
    const runOn = (runner: string) => () =>
      costOf(world, [BUILT_CLI, "run", "Do it", "--gates", "none", "--runner", runner, "--json"]);

    const [apart, local] = await mediansOf(runOn(on.name), runOn("local"));

    reportMargin(`A one-turn run on the runner "${on.name}", against a local one`, apart, local, 5);
  });
});

runnerSuites(REMOTE_RUNNERS, (on) => {
  test("runs in mid-turn", async () => {
    const { world, runner } = await worldOn(on, { script: { turns: [[{ say: "Working" }, { wait: "{run}" }]] } });
    const runners = { [on.name]: { ...runner.config.runners![on.name], concurrency: RUNS + 1 } };
    world.data.write({ "config.json": { ...JSON.parse(world.data.read("config.json")), runners } });
    const host = world.start("serve", "--port", "0", "--json");
    await host.printed("\n");
    const { client } = new Served(host);
    const start = async (task: number) => {
      await client.call("create", { prompt: "Do it" });
      await world.agent.reached(`${task}a`);
    };
    await start(1);
    await sleep(SECONDS * 1000);
    const one = footprintOf(world, host.pid);
    for (let task = 2; task <= RUNS + 1; task += 1) await start(task);
    const before = ticksOf(host.pid);
    await sleep(SECONDS * 1000);
    const percent = (ticksOf(host.pid) - before) / SECONDS / (RUNS + 1);
    const all = footprintOf(world, host.pid);

    expect((await client.call("list", {})).map(({ status }) => status)).toEqual(Array(RUNS + 1).fill("running"));
    const each = (key: keyof typeof one) => (all[key] - one[key]) / RUNS;
    reportMemory(`What a working run on the runner "${on.name}" adds to its host`, each("mebibytes"), 10);
    reportFigure("The same: CPU", percent, "% of a core");
    reportFigure("The same: open files", each("descriptors"), "");
    reportFigure("The same: processes", each("processes"), "");
  });
});
