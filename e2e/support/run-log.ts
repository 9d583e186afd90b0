import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Envelope, EventOf, EventType } from "../../engine/contract/events.ts";
import { fold } from "../../engine/contract/fold.ts";
import type { Run } from "../../engine/contract/run.ts";
import { parseJsonLines } from "./json-lines.ts";
import { until } from "./until.ts";

interface Reading {
  text: string;
  envelopes: Envelope[];
  run: () => Run | undefined;
}

const NOTHING: Reading = { text: "", envelopes: [], run: () => undefined };

/** Reads a run's log straight from the disk. Unlike a host, it never recovers or changes the run. */
export class RunLog {
  readonly id: string;
  readonly #tasks: string;
  #known: Reading = NOTHING;

  constructor(project: string, id: string) {
    this.id = id;
    this.#tasks = join(project, ".vibe", "tasks");
  }

  /** A file in the run's folder, such as `run.json`. */
  file(name: string): string {
    const tasks = existsSync(this.#tasks) ? readdirSync(this.#tasks) : [];
    const task = tasks.find((folder) => Number.parseInt(folder) === Number.parseInt(this.id));
    return join(this.#tasks, task ?? "not-created", this.id, name);
  }

  get envelopes(): Envelope[] {
    return [...this.#read().envelopes];
  }

  get types(): EventType[] {
    return this.envelopes.map(({ event }) => event.type);
  }

  /** The run object. */
  get state(): Run {
    return this.#read().run()!;
  }

  /** All that the agent has said. */
  get text(): string {
    return this.all("agent_text")
      .map(({ text }) => text)
      .join("");
  }

  /** Each notice, on a line. */
  get notices(): string {
    return this.all("notice")
      .map(({ message }) => message)
      .join("\n");
  }

  /** The events of a type that have these fields. */
  all<Type extends EventType>(type: Type, fields: Partial<EventOf<Type>> = {}): EventOf<Type>[] {
    const wanted = Object.entries({ type, ...fields });
    return this.envelopes
      .map(({ event }) => event)
      .filter((event): event is EventOf<Type> => wanted.every(([name, value]) => Reflect.get(event, name) === value));
  }

  /** Waits for the first such event, or the nth. */
  event<Type extends EventType>(type: Type, fields: Partial<EventOf<Type>> = {}, nth = 1): Promise<EventOf<Type>> {
    return until(
      () => this.all(type, fields)[nth - 1],
      () => `${type} ${JSON.stringify(fields)} number ${nth} in ${this.#ending()}`,
    );
  }

  /** Waits until the run has a status, and gives the run object. */
  status(status: Run["status"]): Promise<Run> {
    return until(
      () => [this.#read().run()].find((run) => run?.status === status),
      () => `the status ${status} in ${this.#ending()}`,
    );
  }

  /** Waits for the merge gate to come for the first time, or the nth. */
  gate(nth = 1): Promise<EventOf<"approval_requested">> {
    return this.event("approval_requested", { kind: "merge" }, nth);
  }

  /** Waits for the first permission request that a person must answer, or the nth. */
  permission(nth = 1): Promise<EventOf<"approval_requested">> {
    return until(
      () => this.all("approval_requested", { kind: "permission" }).filter(({ automatic }) => !automatic)[nth - 1],
      () => `permission request number ${nth} in ${this.#ending()}`,
    );
  }

  /** A wait looks many times, so only what has been added is parsed and folded. */
  #read(): Reading {
    const file = this.file("events.jsonl");
    const whole = existsSync(file) ? readFileSync(file, "utf8") : "";
    const text = whole.slice(0, whole.lastIndexOf("\n") + 1);
    if (text === this.#known.text) return this.#known;
    const before = text.startsWith(this.#known.text) ? this.#known : NOTHING;
    const added = parseJsonLines<Envelope>(text.slice(before.text.length));
    let run: Run | undefined;
    this.#known = { text, envelopes: [...before.envelopes, ...added], run: () => (run ??= fold(added, before.run())) };
    return this.#known;
  }

  #ending(): string {
    const lines = this.envelopes.slice(-12).map(({ event }) => JSON.stringify(event).slice(0, 500));
    return `run ${this.id}, whose log ends:\n${lines.join("\n")}`;
  }
}
