import { fork } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import type { ErrorBody } from "../../engine/contract/errors.ts";
import type { Envelope, EventType } from "../../engine/contract/events.ts";
import type { Input, OperationName, Output } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import { Wakeup } from "../../engine/system/wakeup.ts";
import type { Moment, Report } from "../fixtures/doomed-host/protocol.ts";
import { BUILT_CLI, BUILT_FIXTURES } from "../support/paths.ts";
import type { World } from "../support/world.ts";

export type { Moment };

export const NEVER: Moment = { events: [] };

const SILENCE_MS = 90_000;
const LOOK_MS = 50;

class HostEnded extends Error {}

export class Refused extends Error {
  readonly code: ErrorBody["code"];

  constructor(operation: string, { code, message }: ErrorBody) {
    super(`${operation} was refused: ${message}`);
    this.code = code;
  }
}

/** A client of a host in another process, which gets SIGKILL at a chosen moment. One call at a time. */
export class DoomedHost {
  /** What the client has been shown of the runs that it follows. */
  readonly shown: Envelope[] = [];
  readonly #child;
  readonly #ended: Promise<unknown>;
  readonly #answers: Extract<Report, { result: unknown } | { error: unknown }>[] = [];
  readonly #wakeup = new Wakeup();
  readonly #followed = new Set<string>();
  #hasEnded = false;

  constructor(world: World, moment: Moment) {
    this.#child = fork(join(BUILT_FIXTURES, "doomed-host.cjs"), [JSON.stringify(moment), dirname(BUILT_CLI)], {
      cwd: world.project.path,
      env: world.env,
      execArgv: [],
    });
    this.#ended = once(this.#child, "exit").then(() => {
      this.#hasEnded = true;
      this.#wakeup.ring();
    });
    this.#child.on("message", (report: Report) => {
      if ("shown" in report) this.shown.push(...report.shown);
      else if (!("isDue" in report)) this.#answers.push(report);
      else if ("step" in moment) setTimeout(() => void this.kill(), moment.delayMs);
      this.#wakeup.ring();
    });
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  /** Uses the host until it is killed, which gives true, or until the work is done. */
  async live(work: (host: DoomedHost) => Promise<unknown>): Promise<boolean> {
    try {
      await work(this);
    } catch (error) {
      if (!(error instanceof HostEnded)) throw error;
    } finally {
      await this.close();
    }
    const { signalCode, exitCode } = this.#child;
    if (signalCode !== "SIGKILL" && exitCode !== 0) throw new Error(`The host crashed: ${signalCode ?? exitCode}`);
    return signalCode === "SIGKILL";
  }

  async close(): Promise<void> {
    if (this.#child.connected) this.#child.disconnect();
    await this.#ended;
  }

  async kill(): Promise<void> {
    this.#child.kill("SIGKILL");
    await this.#ended;
  }

  async call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    this.#child.send({ name, input }, () => {});
    await this.until(() => this.#answers.length > 0, `an answer to ${name}`);
    const answer = this.#answers.shift()!;
    if ("error" in answer) throw new Refused(name, answer.error);
    return answer.result as Output<Name>;
  }

  /** Replaces the events at which it is to be killed. */
  dieAfter(events: EventType[]): void {
    this.#child.send({ moment: { events } }, () => {});
  }

  follow(run: string): void {
    if (!this.#followed.has(run)) this.#child.send({ follow: run }, () => {});
    this.#followed.add(run);
  }

  /** Waits until the client is shown that one of these runs has moved on. */
  changed(runs: Run[]): Promise<void> {
    for (const { id } of runs) this.follow(id);
    return this.until(
      () => runs.some(({ id, seq }) => this.shown.some((shown) => shown.event.run === id && shown.seq > seq)),
      `an event after ${runs.map(({ id, seq, status }) => `${seq} in ${id}, which is ${status}`).join("; ")}`,
    );
  }

  /** Waits until the client is shown an event after this seq. */
  passed(seq: number): Promise<void> {
    return this.until(() => this.shown.length > seq, `an event after ${seq}`);
  }

  /** As any call does, this ends the work if the host is killed meanwhile. */
  async until(isSo: () => boolean, wanted: string): Promise<void> {
    for (const deadline = Date.now() + SILENCE_MS; !isSo(); await this.#wakeup.sleep(LOOK_MS)) {
      if (this.#hasEnded) throw new HostEnded();
      if (Date.now() > deadline) throw new Error(`Still waiting for ${wanted}`);
    }
  }
}
