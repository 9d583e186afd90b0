// Schedules are among the user's files, by the path of their project, so none can come with a clone.
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { Occurrence, ScheduledSettings, ScheduleId } from "../contract/schedules.ts";
import { ifExists, readRecord, writeWhole } from "../system/files.ts";
import { fileNameFor } from "./known-projects.ts";

/** It never changes. A setting that a later Vibe added may be a limit, so it is not passed over. */
const Definition = z.object({
  cron: z.string(),
  time_zone: z.string(),
  words: z.string(),
  prompt: z.string(),
  settings: ScheduledSettings.strict(),
  created_at: z.iso.datetime(),
  first_at: z.iso.datetime(),
});
export type Definition = z.infer<typeof Definition>;

const Progress = z.object({
  next_at: z.iso.datetime().nullable(),
  last: Occurrence.nullable(),
  /** When `next_at` was worked out again, if the clock has been put back since the last time came. */
  corrected_at: z.iso.datetime().optional(),
});
export type Progress = z.infer<typeof Progress>;

interface Place {
  dataDir: string;
  root: string;
}

export function schedulesPath({ dataDir, root }: Place): string {
  return join(dataDir, "schedules", fileNameFor(root));
}

export class ScheduleFolder {
  readonly id: string;
  readonly file: string;
  /** Claimed while a host acts on a time that has come. */
  readonly claims: string;
  readonly #path: string;
  readonly #progress: string;

  constructor(place: Place, id: string) {
    this.id = id;
    this.#path = join(schedulesPath(place), id);
    this.file = join(this.#path, "schedule.json");
    this.claims = join(this.#path, "claims");
    this.#progress = join(this.#path, "progress.json");
  }

  /** Undefined if it is damaged, can't be read, or has been removed. */
  read(): (Definition & Progress) | undefined {
    try {
      const definition = readRecord(this.file, Definition);
      const progress = readRecord(this.#progress, Progress);
      return definition && { ...definition, ...(progress ?? { next_at: definition.first_at, last: null }) };
    } catch {
      // The watcher reads every schedule at each tick, and one of them must not stop all that it does.
      return undefined;
    }
  }

  record(progress: Progress): void {
    // It may have been removed meanwhile.
    ifExists(() => write(this.#progress, progress));
  }

  remove(): void {
    rmSync(this.file, { force: true });
    rmSync(this.#path, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function scheduleFolders(place: Place): ScheduleFolder[] {
  const names = ifExists(() => readdirSync(schedulesPath(place))) ?? [];
  return names
    .filter((name) => ScheduleId.safeParse(name).data === name)
    .map((name) => new ScheduleFolder(place, name))
    .filter(({ file }) => existsSync(file));
}

export function addSchedule(place: Place, definition: Definition): ScheduleFolder {
  // An id is in the logs of its runs, so it must not come again as a count would.
  const folder = new ScheduleFolder(place, randomBytes(3).toString("hex"));
  if (!mkdirSync(join(folder.file, ".."), { recursive: true })) return addSchedule(place, definition);
  write(folder.file, definition);
  return folder;
}

function write(file: string, value: object): void {
  writeWhole(file, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
}
