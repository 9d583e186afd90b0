import { EventEmitter } from "node:events";
import { existsSync, fstatSync } from "node:fs";
import { open, type FileHandle } from "node:fs/promises";
import { dirname } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { VibeError } from "../contract/errors.ts";
import type { Envelope, EventType, NewEvent, RunEvent } from "../contract/events.ts";
import { applyEvent } from "../contract/fold.ts";
import type { Run } from "../contract/run.ts";
import { SCHEMA } from "../contract/values.ts";
import { system } from "../system/os/index.ts";
import { Secrets } from "../system/secrets.ts";
import { fitEvent } from "./attachments.ts";
import type { RunFolder } from "./layout.ts";
import { announceChange, loadRun, saveSnapshot } from "./snapshot.ts";

const TEXT: EventType[] = ["agent_text", "agent_thought"];
/** These come in floods and change next to nothing about a run, so the snapshot may fall some way behind them. */
const FREQUENT: EventType[] = [...TEXT, "tool_called", "tool_updated", "tool_returned"];
const SNAPSHOT_LAG_BYTES = 256 * 1024;

/** Fields that name things. The run could not go on if one were masked for looking like a key. */
const NAMING_FIELD = /^(settings|agent|profile|model|session|branch|base|worktree|ref|copied|\w+_file)$/;

/** The one writer of a run's log. Open it only while holding the run's claim. */
export class Journal extends EventEmitter<{ stored: [RunEvent]; written: [Run]; broken: [VibeError] }> {
  readonly folder: RunFolder;
  /** Masked in every event, and so in every attachment. Whoever writes a trace masks that. */
  readonly secrets = new Secrets();
  readonly #file: FileHandle;
  #run: Run | undefined;
  #bytes: number;
  #snapshotBytes: number;
  #batch: Envelope[] = [];
  #writing: Promise<void> = Promise.resolve();

  private constructor(folder: RunFolder, file: FileHandle, run: Run | undefined) {
    super();
    this.setMaxListeners(0);
    this.folder = folder;
    this.#file = file;
    this.#run = run;
    this.#bytes = run?.log_bytes ?? 0;
    this.#snapshotBytes = this.#bytes;
  }

  /** Cuts off a last line that a dead writer left unfinished. Nobody was shown it. */
  static async open(folder: RunFolder): Promise<Journal> {
    const run = await loadRun(folder);
    const file = await open(folder.log, run ? "r+" : "w");
    await file.truncate(run?.log_bytes ?? 0);
    if (run) saveSnapshot(folder, run);
    else for (const path of [folder.path, dirname(folder.path), folder.store.tasks]) await syncFolder(path);
    return new Journal(folder, file, run);
  }

  /** The run with every appended event applied, whether or not it has reached the disk. */
  get run(): Run {
    if (!this.#run)
      throw new VibeError("not_found", `Run ${this.folder.id} was never fully created. Remove its folder.`);
    return this.#run;
  }

  /** An id that is unique in the run, as long as an event is appended before the next is asked for. */
  nextId(prefix: string): string {
    return `${prefix}${this.run.seq + 1}`;
  }

  /** Applies events at once, and writes them in the next batch. */
  append(...events: NewEvent[]): void {
    for (const { type, ...fields } of events) {
      const event = fitEvent(this.folder, { type, run: this.folder.id, ...this.#masked(fields) } as RunEvent);
      const envelope: Envelope = {
        schema: SCHEMA,
        seq: (this.#run?.seq ?? 0) + 1,
        at: new Date().toISOString(),
        event,
      };
      this.#run = applyEvent(this.#run, envelope);
      if (this.#batch.push(envelope) > 1) continue;
      // After one failed write, every later one fails too: the log never skips an event.
      this.#writing = this.#writing.then(() => this.#writeBatch());
      this.#writing.catch((error: unknown) => this.emit("broken", VibeError.from(error)));
    }
  }

  /** Appends, and resolves once everything so far is on the disk. Await this before acting on an event. */
  async write(...events: NewEvent[]): Promise<void> {
    this.append(...events);
    await this.#writing;
  }

  async close(): Promise<void> {
    await this.#writing.then(
      () => this.#run && this.#snapshotBytes < this.#bytes && this.#saveSnapshot(this.#run),
      () => {},
    );
    await this.#file.close();
  }

  /** The run as `run.json` has it. Only true straight after `write`. */
  get stored(): Run {
    return { ...this.run, log_bytes: this.#bytes };
  }

  #masked(fields: object): object {
    const mask = (name: string, value: unknown): unknown =>
      NAMING_FIELD.test(name) ? value : this.secrets.maskValue(value);
    return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, mask(name, value)]));
  }

  async #writeBatch(): Promise<void> {
    // Whatever else this turn of the event loop appends shares the batch, and so the sync.
    await nextTurn();
    const { run } = this;
    const batch = this.#batch.splice(0);
    const content = Buffer.from(batch.map((envelope) => `${JSON.stringify(envelope)}\n`).join(""));
    const { nlink, size } = fstatSync(this.#file.fd);
    if (nlink === 0 || size !== this.#bytes || !existsSync(this.folder.log)) throw this.folder.lost();
    for (let written = 0; written < content.length;) {
      written += (await this.#file.write(content, written, undefined, size + written)).bytesWritten;
    }
    await this.#file.datasync();
    this.#bytes += content.length;

    const holdsOnly = (types: EventType[]): boolean => batch.every(({ event }) => types.includes(event.type));
    if (!holdsOnly(FREQUENT) || this.#bytes - this.#snapshotBytes > SNAPSHOT_LAG_BYTES) this.#saveSnapshot(run);
    if (!holdsOnly(TEXT)) announceChange(this.folder);
    this.emit("written", run);
    for (const { event } of batch) this.emit("stored", event);
  }

  #saveSnapshot(run: Run): void {
    saveSnapshot(this.folder, { ...run, log_bytes: this.#bytes });
    this.#snapshotBytes = this.#bytes;
  }
}

/** Makes a new entry in a folder survive a power cut. */
async function syncFolder(path: string): Promise<void> {
  if (!system.files.syncsFolders) return;
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}
