import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { RECORD_FILE, SCRIPT_FILE, signalFile, type Entry, type Script } from "../fixtures/scripted-agent/script.ts";
import { readJsonLines } from "./json-lines.ts";
import { BUILT_FIXTURES } from "./paths.ts";
import { until } from "./until.ts";

export type { Script, Step } from "../fixtures/scripted-agent/script.ts";

/** A test's side of a scripted agent: it sets the script, sends signals and reads what the agent was told. */
export class ScriptedAgent {
  /** How to start it, for `agents.json`. */
  readonly acp: { command: string; args: string[] };
  readonly #folder: string;

  constructor(folder: string, script: Script) {
    this.#folder = folder;
    this.acp = { command: process.execPath, args: [join(BUILT_FIXTURES, "scripted-agent.js"), folder] };
    mkdirSync(folder, { recursive: true });
    this.follow(script);
  }

  /** Replaces the script. Each run goes on counting its turns. */
  follow(script: Script): void {
    writeFileAtomic.sync(join(this.#folder, SCRIPT_FILE), JSON.stringify(script), { fsync: false });
  }

  /** Lets the agent past `{ wait: name }`, now and from now on. */
  signal(name: string): void {
    writeFileSync(join(this.#folder, signalFile(name)), "");
  }

  /** Waits until the agent has come to `{ wait: name }`. */
  reached(name: string): Promise<Entry> {
    return until(
      () => this.record.find((entry) => entry.what === "wait" && entry.detail === name),
      () => `the agent to reach "${name}" after ${this.record.map(({ what }) => what).join(", ")}`,
    );
  }

  /** All that happened to the agent, over all its processes and runs. */
  get record(): Entry[] {
    return readJsonLines(join(this.#folder, RECORD_FILE));
  }

  /** The details of the entries of one kind: for an ACP method, its params. */
  received(what: string): Entry["detail"][] {
    return this.record.filter((entry) => entry.what === what).map(({ detail }) => detail);
  }

  /** The text of each prompt. */
  get prompts(): string[] {
    return this.received("session/prompt").map(({ prompt }) =>
      prompt.map((block: { text?: string }) => block.text ?? "").join("\n"),
    );
  }

  /** For each permission request, the id of the option that was chosen, or `cancelled`. */
  get answers(): string[] {
    return this.received("answer");
  }
}
