import { closeSync, fdatasync, fstatSync, openSync, readSync } from "node:fs";
import { open } from "node:fs/promises";
import { z } from "zod";
import { VibeError } from "../contract/errors.ts";
import { RunEvent, type Envelope } from "../contract/events.ts";
import { lenient } from "../contract/lenient.ts";
import { LIMITS } from "../contract/limits.ts";
import { SCHEMA } from "../contract/values.ts";
import { UNHURRIED, warmingUp } from "../contract/warm-up.ts";
import { ifExists, parseJson, statsOf } from "../system/files.ts";
import type { RunFolder } from "./layout.ts";

/** Many times the longest event, so a chunk with no line break in it is damage and not a line still being written. */
const CHUNK_BYTES = 512 * 1024;
const NEWLINE = 0x0a;

const frameSchema = warmingUp(200, () =>
  z.object({ schema: z.int(), seq: z.int(), at: z.string(), event: z.object({ type: z.string() }) }),
);
const KNOWN_TYPES = new Map<string, () => z.ZodType>(
  RunEvent.options.map((option) => [option.shape.type.value, warmingUp(200, () => lenient(option))]),
);

/** A place in a log: the end of a whole line, and the seq on that line. */
export interface LogPosition {
  bytes: number;
  seq: number;
}

/** Reads a run's log forward. It is safe while another process writes: an unfinished last line is left for later. */
export class LogReader {
  readonly #folder: RunFolder;
  #bytes: number;
  #seq: number;
  #at = new Date(0).toISOString();
  #damagedLines = 0;

  constructor(folder: RunFolder, start: LogPosition = { bytes: 0, seq: 0 }) {
    this.#folder = folder;
    this.#bytes = start.bytes;
    this.#seq = start.seq;
  }

  /** A reader that starts at or shortly before the event after a seq, found by bisection. */
  static async near(folder: RunFolder, after: number): Promise<LogReader> {
    const start = { bytes: 0, seq: 0 };
    if (after === 0) return new LogReader(folder);
    const file = await open(folder.log);
    try {
      const buffer = Buffer.allocUnsafe(LIMITS.eventBytes * 2);
      for (let end = (await file.stat()).size; end - start.bytes > buffer.length;) {
        const middle = Math.floor((start.bytes + end) / 2);
        const { bytesRead } = await file.read(buffer, 0, buffer.length, middle);
        const line = /\n\{"schema":\d+,"seq":(\d+),/.exec(buffer.toString("latin1", 0, bytesRead));
        const seq = Number(line?.[1]) - 1;
        if (line && seq >= start.seq && seq <= after) Object.assign(start, { bytes: middle + line.index + 1, seq });
        else end = middle;
      }
    } finally {
      await file.close();
    }
    return new LogReader(folder, start);
  }

  get bytes(): number {
    return this.#bytes;
  }

  /** The events after a seq, from the reader's position to the log's present end, in batches. */
  async *read(after = 0): AsyncGenerator<Envelope[]> {
    for (let text = await this.#nextLines(); text !== ""; text = await this.#nextLines()) {
      const batch = text.split("\n").flatMap((line) => this.#parse(line));
      const wanted = batch.filter(({ seq }) => seq > after);
      if (wanted.length > 0) yield wanted;
    }
    const trailing = this.#standIns(this.#seq + this.#damagedLines).filter(({ seq }) => seq > after);
    if (trailing.length > 0) yield trailing;
  }

  /** A follower calls this at every write, so only the sync, which can take long, goes to another thread. */
  async #nextLines(): Promise<string> {
    const { log, id } = this.#folder;
    if (statsOf(log)?.size === this.#bytes) return "";
    const file = ifExists(() => openSync(log, "r"));
    if (file === undefined) throw new VibeError("not_found", `The log of run ${id} is gone: ${log}`);
    try {
      const length = Math.min(CHUNK_BYTES, fstatSync(file).size - this.#bytes);
      if (length <= 0) return "";
      const buffer = Buffer.allocUnsafe(length);
      const bytesRead = readSync(file, buffer, 0, length, this.#bytes);
      const whole =
        buffer.subarray(0, bytesRead).lastIndexOf(NEWLINE) + 1 || (bytesRead === CHUNK_BYTES ? bytesRead : 0);
      // The writer may not have synced these bytes yet, and nothing is shown before it is on the disk. Windows and
      // read-only disks refuse to sync a file opened for reading.
      await new Promise((resolve) => fdatasync(file, resolve));
      this.#bytes += whole;
      return new TextDecoder().decode(buffer.subarray(0, whole));
    } finally {
      closeSync(file);
    }
  }

  #parse(line: string): Envelope[] {
    if (line.trim() === "") return [];
    const value = parseJson(line);
    const frame = z.validate(frameSchema(), value, UNHURRIED) ? value : undefined;
    if (frame && frame.schema > SCHEMA) {
      throw new VibeError("damaged", `${this.#folder.log} was written by a newer Vibe. Update Vibe to open it.`);
    }
    // Each lost event took some bytes, which bounds how far a true seq can be ahead.
    const inOrder = frame && frame.seq > this.#seq && frame.seq < this.#bytes;
    // The value is passed on as it was read, with any type, field or value that a newer Vibe added.
    const envelope = value as Envelope;
    const schema = frame && KNOWN_TYPES.get(frame.event.type);
    if (!inOrder || (schema && !z.validate(schema(), envelope.event, UNHURRIED))) {
      this.#damagedLines += 1;
      return [];
    }
    const standIns = this.#standIns(frame.seq - 1);
    this.#seq = frame.seq;
    this.#at = frame.at;
    return [...standIns, envelope];
  }

  /** One `unreadable` event for each missing seq up to the given one. */
  #standIns(lastSeq: number): Envelope[] {
    const { id: run, store, log } = this.#folder;
    const standIns: Envelope[] = [];
    this.#damagedLines = 0;
    while (this.#seq < lastSeq) {
      this.#seq += 1;
      const event = { type: "unreadable", run, file: store.relative(log) } as const;
      standIns.push({ schema: SCHEMA, seq: this.#seq, at: this.#at, event });
    }
    return standIns;
  }
}
