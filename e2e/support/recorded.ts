import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Envelope } from "../../engine/contract/events.ts";
import { applyEvent } from "../../engine/contract/fold.ts";
import type { Run } from "../../engine/contract/run.ts";

export const FOLDER = join(import.meta.dirname, "../../engine/contract/recorded");

export const LOG_NAMES = readdirSync(FOLDER).flatMap((name) => /^(.*)\.jsonl$/.exec(name)?.[1] ?? []);

export function readLog(name: string): Envelope[] {
  const lines = readFileSync(join(FOLDER, `${name}.jsonl`), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => JSON.parse(line));
}

/** A recorded run after each of its events. */
export function statesOf(name: string): Run[] {
  let run: Run | undefined;
  return readLog(name).map((envelope) => (run = applyEvent(run, envelope)));
}

/** A recorded run, just after the first event of a type. */
export function runAfter(name: string, type: Envelope["event"]["type"]): Run {
  const run = statesOf(name)[readLog(name).findIndex(({ event }) => event.type === type)];
  if (!run) throw new Error(`${name} has no ${type}.`);
  return run;
}
