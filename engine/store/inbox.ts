import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, unlinkSync, type FSWatcher } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { lenient } from "../contract/lenient.ts";
import { ErrorBody } from "../contract/problems.ts";
import { ifExists, readRecord, writeWhole } from "../system/files.ts";
import { watchPath } from "../system/wakeup.ts";
import { whenFree } from "../system/when-free.ts";

const Letter = z.object({ name: z.string(), input: z.unknown(), by: z.string() });
export type Letter = z.infer<typeof Letter>;

const LETTER_FILE = /^(\d{13}-[0-9a-f]{8})\.(?:json|taken)$/;

/**
 * Carries commands to a run's owner. A command is `<id>.json` until the owner takes it, then `<id>.taken` until it is
 * answered, then gone. A refusal is left as `<id>.refused`.
 */
export class Inbox {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
    mkdirSync(folder, { recursive: true });
  }

  watch(onChange: () => void): FSWatcher | undefined {
    return watchPath(this.#folder, onChange);
  }

  post(letter: Letter): string {
    const id = `${Date.now()}-${randomUUID().slice(0, 8)}`;
    writeWhole(this.#file(id, "json"), JSON.stringify(letter));
    return id;
  }

  /** The checks go in the order of a command's life, so one that moves on meanwhile is not missed. */
  stateOf(id: string): "posted" | "taken" | "answered" {
    if (existsSync(this.#file(id, "json"))) return "posted";
    return existsSync(this.#file(id, "taken")) ? "taken" : "answered";
  }

  /** For an answered command: why it was refused, or undefined if it was applied. */
  collectRefusal(id: string): ErrorBody | undefined {
    const refusal = readRecord(this.#file(id, "refused"), lenient(ErrorBody));
    rmSync(this.#file(id, "refused"), { force: true });
    return refusal;
  }

  /** True if the command will never be applied. False if the owner already has it. */
  withdraw(id: string): boolean {
    return (
      ifExists(() => {
        unlinkSync(this.#file(id, "json"));
        return true;
      }) ?? false
    );
  }

  /** Unanswered commands, oldest first, with any that a dead owner had taken. */
  pending(): string[] {
    const names = ifExists(() => readdirSync(this.#folder)) ?? [];
    return names.flatMap((name) => LETTER_FILE.exec(name)?.[1] ?? []).toSorted();
  }

  /** Undefined if the command was withdrawn or is damaged. */
  take(id: string): Letter | undefined {
    ifExists(() => whenFree(() => renameSync(this.#file(id, "json"), this.#file(id, "taken"))));
    return readRecord(this.#file(id, "taken"), Letter);
  }

  answer(id: string, refusal?: ErrorBody): void {
    if (refusal) writeWhole(this.#file(id, "refused"), JSON.stringify(refusal), { fsync: false });
    rmSync(this.#file(id, "taken"), { force: true });
  }

  #file(id: string, state: "json" | "taken" | "refused"): string {
    return join(this.#folder, `${id}.${state}`);
  }
}
