// A dev server's output is in files, so that any process can show it. There are two: the latest part, and the one before.
import { closeSync, fstatSync, openSync, readFileSync, renameSync, rmSync, writeSync, type FSWatcher } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TextDecoder } from "node:util";
import { LIMITS } from "../../contract/limits.ts";
import type { ScreenUpdate } from "../../contract/services.ts";
import type { RunFolder } from "../../store/layout.ts";
import { ifExists, isInside, realPathOf, statsOf } from "../../system/files.ts";
import { Wakeup, watchPath } from "../../system/wakeup.ts";
import { whenFree } from "../../system/when-free.ts";

/** What a viewer is given at once. One that is further behind skips to the end. */
const VIEW_BYTES = 128 * 1024;
const PACE_MS = 50;
const LOOK_MS = 500;
const NOTHING = Buffer.alloc(0);

function filesOf({ traces }: RunFolder): { latest: string; earlier: string } {
  return { latest: join(traces, "dev.txt"), earlier: join(traces, "dev-earlier.txt") };
}

/** The writer's side. It begins empty, in place of the last server's output. */
export class DevOutput {
  readonly #folder: RunFolder;
  #file: number;
  #bytes = 0;

  constructor(folder: RunFolder) {
    const { latest, earlier } = filesOf(folder);
    folder.makeFolder(folder.traces);
    for (const file of [earlier, latest]) rmSync(file, { force: true });
    this.#folder = folder;
    this.#file = openSync(latest, "wx");
  }

  write(text: string): void {
    try {
      if (this.#bytes >= LIMITS.devOutputBytes) this.#turnOver();
      this.#bytes += writeSync(this.#file, text);
    } catch {
      // A full disk is no reason to stop the server.
    }
  }

  close(): void {
    closeSync(this.#file);
  }

  #turnOver(): void {
    const { latest, earlier } = filesOf(this.#folder);
    ifExists(() => whenFree(() => renameSync(latest, earlier)));
    const next = openSync(latest, "wx");
    closeSync(this.#file);
    this.#file = next;
    this.#bytes = 0;
  }
}

/** The end of the output, from the start of a line. Empty if the run has had no dev server. */
export function readDevOutput(folder: RunFolder): string {
  const { latest, earlier } = filesOf(folder);
  return endOf(Buffer.concat([earlier, latest].map((file) => readOwn(folder, file))));
}

/** After the signal aborts, it still gives what has been written by then. */
export async function* watchDevOutput(folder: RunFolder, signal: AbortSignal): AsyncGenerator<ScreenUpdate> {
  const wakeup = new Wakeup();
  const tail = new Tail(folder);
  let watcher: FSWatcher | undefined;
  try {
    for (let isLast = false; !isLast; await wakeup.sleep(LOOK_MS, signal)) {
      isLast = signal.aborted;
      watcher ??= watchPath(folder.traces, wakeup.ring);
      const update = tail.read();
      if (!update.reset && !update.text) continue;
      yield update;
      await sleep(update.reset ? 4 * PACE_MS : PACE_MS, undefined, { signal }).catch(() => {});
    }
  } finally {
    watcher?.close();
    tail.close();
  }
}

/** A reader's place in the output. */
class Tail {
  readonly #folder: RunFolder;
  /** Held open, so that no later file can get its number. */
  #file: number | undefined;
  #offset = 0;
  #decoder: TextDecoder | undefined;

  constructor(folder: RunFolder) {
    this.#folder = folder;
  }

  /** What is new. At first, for another server, or after more than a viewer can take, it is the end of the whole. */
  read(): ScreenUpdate {
    const files = filesOf(this.#folder);
    const [latest, earlier] = [files.latest, files.earlier].map((path) => statsOf(path));
    const held = this.#file === undefined ? undefined : fstatSync(this.#file);
    const isTurnedOver = held !== undefined && held.ino === earlier?.ino;
    const unread = (held?.size ?? 0) - this.#offset + (isTurnedOver ? (latest?.size ?? 0) : 0);
    if (this.#decoder && (isTurnedOver || held?.ino === latest?.ino) && unread <= VIEW_BYTES) {
      const bytes = Buffer.concat([this.#rest(), isTurnedOver && latest ? this.#reopen() : NOTHING]);
      return { text: this.#decoder.decode(bytes, { stream: true }) };
    }
    this.#decoder = new TextDecoder();
    const bytes = this.#reopen();
    return {
      reset: true,
      text: endOf(bytes.length > VIEW_BYTES ? bytes : Buffer.concat([readOwn(this.#folder, files.earlier), bytes])),
    };
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #reopen(): Buffer {
    const { latest } = filesOf(this.#folder);
    this.close();
    this.#file = isOwn(this.#folder, latest) ? ifExists(() => openSync(latest, "r")) : undefined;
    this.#offset = 0;
    return this.#rest();
  }

  #rest(): Buffer {
    const bytes = this.#file === undefined ? NOTHING : readFileSync(this.#file);
    this.#offset += bytes.length;
    return bytes;
  }
}

function endOf(bytes: Buffer): string {
  if (bytes.length <= VIEW_BYTES) return bytes.toString();
  const end = bytes.subarray(-VIEW_BYTES);
  return end.toString("utf8", end.indexOf("\n") + 1);
}

function readOwn(folder: RunFolder, file: string): Buffer {
  return (isOwn(folder, file) && ifExists(() => readFileSync(file))) || NOTHING;
}

/** A link that came with a clone could lead to any file. */
function isOwn({ traces }: RunFolder, file: string): boolean {
  return isInside(traces, realPathOf(file));
}
