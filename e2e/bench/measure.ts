import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { Work } from "../fixtures/bench-agent/main.ts";
import type { Command } from "../support/command.ts";
import { BUILT_FIXTURES } from "../support/paths.ts";
import { createWorld, type World } from "../support/world.ts";
import { addRow } from "./table.ts";

export const AGENT = join(BUILT_FIXTURES, "bench-agent.js");
export const SAMPLES = Number(process.env.BENCH_SAMPLES ?? 5);

export function benchWorld(): World {
  const world = createWorld({ user: { agent: "bench", concurrency: 64 } });
  world.data.write({ "agents.json": { agents: [{ id: "bench", acp: { command: "node", args: [AGENT] } }] } });
  return world;
}

export function promptFor(work: Work): string {
  return JSON.stringify(work);
}

/** Starts a Node program with the probe. `figures` can be read once it has ended. */
export function startProbed(
  world: World,
  args: string[],
): { command: Command; figures: () => { mebibytes: number; delayMs: number } } {
  const env = { BENCH_FIGURES: world.root.file("figures.json") };
  const command = world.spawn(process.execPath, ["--import", join(BUILT_FIXTURES, "bench-probe.js"), ...args], { env });
  return { command, figures: () => JSON.parse(world.root.read("figures.json")) };
}

export interface Cost {
  seconds: number;
  mebibytes: number;
}

/** The wall time and peak memory of a whole process, whose output is read through a pipe. */
export async function costOf(world: World, args: string[]): Promise<Cost> {
  const start = performance.now();
  const { command, figures } = startProbed(world, args);
  const { exitCode, stderr } = await command.ended;
  const seconds = (performance.now() - start) / 1000;
  expect(exitCode, stderr).toBe(0);
  command.stdout = "";
  return { seconds, mebibytes: figures().mebibytes };
}

/** As `costOf`, without the probe and so without the memory. */
export async function timeOf(world: World, args: string[]): Promise<Cost> {
  const start = performance.now();
  const { exitCode, stderr } = await world.spawn(process.execPath, args).ended;
  const seconds = (performance.now() - start) / 1000;
  expect(exitCode, stderr).toBe(0);
  return { seconds, mebibytes: 0 };
}

/** Takes the measurements in turn, so that they share whatever else the machine is doing. The first round only warms up. */
export async function mediansOf<Measures extends (() => Promise<Cost>)[]>(...measures: Measures) {
  const samples = measures.map((): Cost[] => []);
  for (let round = 0; round <= SAMPLES; round++) {
    for (const [index, measure] of measures.entries()) samples[index].push(await measure());
  }
  const median = (costs: Cost[], key: keyof Cost) =>
    percentile(
      costs.slice(1).map((cost) => cost[key]),
      50,
    );
  return samples.map((costs) => ({ seconds: median(costs, "seconds"), mebibytes: median(costs, "mebibytes") }));
}

export function residentMebibytes(pids: number[]): number {
  const kibibytes = pids.map((pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]));
  return kibibytes.reduce((sum, size) => sum + size) / 1024;
}

export function percentile(values: number[], rank: number): number {
  return values.toSorted((first, second) => first - second)[Math.ceil((values.length * rank) / 100) - 1];
}

const figure = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

/** Adds a row to the table. A missed target fails the benchmark, once all of its rows are out. */
function row(work: string, measured: string, reference: string, target: string, holds: boolean): void {
  addRow([work, measured, reference, target, holds ? "Holds" : "Missed"]);
  expect.soft(holds, work).toBe(true);
}

export function reportRatio(work: string, key: keyof Cost, own: Cost, reference: Cost, most: number): void {
  const unit = key === "seconds" ? "s" : "MiB";
  const ratio = own[key] / reference[key];
  row(
    work,
    `${figure(own[key])} ${unit} (${ratio.toFixed(2)}×)`,
    `${figure(reference[key])} ${unit}`,
    `${most}×`,
    ratio <= most,
  );
}

export function reportMargin(work: string, own: Cost, reference: Cost, mostSeconds: number): void {
  const more = own.seconds - reference.seconds;
  row(
    work,
    `${figure(own.seconds)} s (+${more.toFixed(2)} s)`,
    `${figure(reference.seconds)} s`,
    `+${mostSeconds} s`,
    more <= mostSeconds,
  );
}

export function reportLimit(work: string, ms: number, mostMs: number): void {
  row(work, `${figure(ms)} ms`, "", `${figure(mostMs)} ms`, ms <= mostMs);
}

/** The browser reports only the tasks of 50 ms or more, which is the target. */
export function reportLongestTask(work: string, ms: number): void {
  row(work, ms === 0 ? "Under 50 ms" : `${figure(ms)} ms`, "", "50 ms", ms <= 50);
}

/** Fills a project with copies of its first run, up to a number of runs in all. */
export function multiplyRuns(world: World, total: number): void {
  const [log, snapshot] = ["events.jsonl", "run.json"].map((name) => world.root.read(world.log().file(name)));
  for (let task = 2; task <= total; task++) {
    const folder = world.project.file(`.vibe/tasks/${String(task).padStart(3, "0")}-copy/${task}a`);
    const renumber = (text: string) => text.replaceAll('"1a"', `"${task}a"`).replace(/"task": ?1,/, `"task":${task},`);
    const events = renumber(log);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "events.jsonl"), events);
    writeFileSync(
      join(folder, "run.json"),
      renumber(snapshot).replace(/("log_bytes": ?)\d+/, `$1${Buffer.byteLength(events)}`),
    );
    world.project.write({ [`.vibe/changes/${task}a`]: "" });
  }
}

export function reportShare(work: string, percent: number, mostPercent: number): void {
  row(work, `${figure(percent)}% of a core`, "", `${mostPercent}%`, percent < mostPercent);
}

/** In hundredths of a second, with its children's. */
export function ticksOf(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]!.split(" ");
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
}

/** The target is in megabytes. */
export function reportMemory(work: string, mebibytes: number, mostMegabytes: number): void {
  const megabytes = mebibytes * 1.048576;
  row(work, `${figure(megabytes)} MB`, "", `${mostMegabytes} MB`, megabytes < mostMegabytes);
}

/** For a figure that has no target. */
export function reportFigure(work: string, value: number, unit: string): void {
  addRow([work, `${figure(value)}${unit}`, "", "", ""]);
}
