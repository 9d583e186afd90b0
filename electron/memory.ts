import { EventEmitter } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { z } from "zod";
import type { RecentProject } from "../engine/contract/desktop.ts";
import { messageOf, systemCode } from "../engine/contract/errors.ts";
import { writeWhole } from "../engine/system/files.ts";
import { Placement } from "./windows/placement.ts";

/** Each recent project is watched for approvals, so the list is short. Open projects are kept beyond it. */
const MAX_RECENT = 12;
/** A window reports every pixel of a drag. */
const SAVE_DELAY_MS = 300;

const Entry = z.object({ root: z.string(), open: z.boolean(), placement: Placement.optional() });
type Entry = z.infer<typeof Entry>;
const Stored = z.object({ projects: z.array(Entry) });

/** What the app remembers between launches: recent projects, newest first, and their windows. */
export class Memory extends EventEmitter<{ recents: [] }> {
  readonly #file: string;
  #entries: Entry[];
  #saveTimer: NodeJS.Timeout | undefined;

  constructor(file: string) {
    super();
    this.#file = file;
    this.#entries = read(file);
  }

  get recentRoots(): string[] {
    return this.#entries.map(({ root }) => root);
  }

  recentProjects(): RecentProject[] {
    return this.recentRoots.map((root) => ({ root, name: basename(root), missing: !existsSync(root) }));
  }

  /** The projects that had a window when the app last ended, oldest first. Each counts as closed until `opened`. */
  takeOpenRoots(): string[] {
    const open = this.#entries.filter((entry) => entry.open);
    for (const entry of open) entry.open = false;
    return open.map(({ root }) => root).reverse();
  }

  placementOf(root: string): Placement | undefined {
    return this.#find(root)?.placement;
  }

  opened(root: string): void {
    const others = this.#entries.filter((entry) => entry.root !== root);
    const entries = [{ ...this.#find(root), root, open: true }, ...others];
    this.#setEntries(entries.filter((entry, index) => entry.open || index < MAX_RECENT));
  }

  forget(root: string): void {
    this.#setEntries(this.#entries.filter((entry) => entry.root !== root));
  }

  closed(root: string): void {
    const entry = this.#find(root);
    if (entry) entry.open = false;
    this.save();
  }

  place(root: string, placement: Placement): void {
    const entry = this.#find(root);
    if (entry) entry.placement = placement;
    this.#saveTimer ??= setTimeout(() => this.save(), SAVE_DELAY_MS);
  }

  /** A failure is logged and no more: nobody's work is in this file. */
  save(): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    try {
      writeWhole(this.#file, `${JSON.stringify({ projects: this.#entries }, null, 2)}\n`);
    } catch (error) {
      console.error(`Could not save the recent projects: ${messageOf(error)}`);
    }
  }

  #find(root: string): Entry | undefined {
    return this.#entries.find((entry) => entry.root === root);
  }

  #setEntries(entries: Entry[]): void {
    this.#entries = entries;
    this.save();
    this.emit("recents");
  }
}

function read(file: string): Entry[] {
  try {
    return Stored.parse(JSON.parse(readFileSync(file, "utf8"))).projects;
  } catch (error) {
    if (systemCode(error) !== "ENOENT") console.error(`${file} can't be read, so Vibe has no recent projects.`);
    return [];
  }
}
