// What an agent offered when it last ran. Asking it afresh takes seconds.
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { Offer, SlashCommand } from "../contract/offers.ts";
import { Model } from "../contract/values.ts";
import { readRecord, writeWhole } from "../system/files.ts";
import type { Greeting } from "./greeting.ts";

/** One agent's records in the data folder. They are caches, so one that can't be written is done without. */
export class Remembered {
  readonly #dataDir: string;
  readonly #agent: string;

  constructor(dataDir: string, agent: string) {
    this.#dataDir = dataDir;
    this.#agent = agent;
  }

  get models(): Model[] {
    return readRecord(this.#file("models"), z.array(Model)) ?? [];
  }

  get offer(): Offer | undefined {
    return readRecord(this.#file("offers"), Offer);
  }

  /** The id of the method by which the user last signed in through Vibe. */
  get signInMethod(): string | undefined {
    return readRecord(this.#file("sign-in"), z.string());
  }

  /** Until the agent has run in the project, these are the ones that it has everywhere. */
  commandsIn(root: string): SlashCommand[] {
    return readRecord(this.#commandsFile(root), z.array(SlashCommand)) ?? this.offer?.commands ?? [];
  }

  noteModels(models: Model[]): void {
    write(this.#file("models"), models);
  }

  noteOffer({ features, sign_in }: Greeting, more: Partial<Pick<Offer, "options" | "commands">> = {}): void {
    write(this.#file("offers"), { options: [], commands: [], ...this.offer, features, sign_in, ...more });
  }

  noteSignIn(method: string): void {
    write(this.#file("sign-in"), method);
  }

  noteCommands(root: string, commands: SlashCommand[]): void {
    write(this.#commandsFile(root), commands);
  }

  #commandsFile(root: string): string {
    return this.#file(join("commands", createHash("sha256").update(root).digest("hex").slice(0, 16)));
  }

  #file(kind: string): string {
    return join(this.#dataDir, kind, `${this.#agent}.json`);
  }
}

function write(file: string, value: unknown): void {
  const text = JSON.stringify(value);
  try {
    if (isDeepStrictEqual(readRecord(file, z.unknown()), JSON.parse(text))) return;
    mkdirSync(dirname(file), { recursive: true });
    writeWhole(file, text, { fsync: false });
  } catch {
    // The next run of the agent tries again.
  }
}
