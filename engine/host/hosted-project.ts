import { setMaxListeners } from "node:events";
import { meanwhileStep } from "../contract/decide.ts";
import { VibeError } from "../contract/errors.ts";
import type { Input, OperationName, Output } from "../contract/operations.ts";
import { isAtGate, type Run } from "../contract/run.ts";
import type { Seam } from "../contract/seam.ts";
import type { OpenShell } from "../contract/services.ts";
import { feed } from "../runs/feed.ts";
import { RunManager } from "../runs/run-manager.ts";
import { subscribe } from "../runs/subscription.ts";
import { holderOf } from "../store/claim.ts";
import { locateTrace } from "../store/traces.ts";
import type { Exit } from "../system/supervisor.ts";
import type { Project } from "../tasks/project.ts";
import type { AgentCatalog } from "./agent-catalog.ts";
import type { Caller } from "./caller.ts";
import { needsWatcher } from "./watching/needs-watcher.ts";

/** One promise, so that calls are taken in the order in which they came. */
let dispatcher: Promise<typeof import("./handlers.ts")> | undefined;

/** One project in one host. Every interface goes through its seam, and it renders nothing. */
export class HostedProject {
  readonly root: string;
  readonly #runs: RunManager;
  readonly #catalog: AgentCatalog;
  readonly #closing: AbortSignal;
  #watching: Promise<void> | undefined;

  constructor(runs: RunManager, catalog: AgentCatalog, closing: AbortSignal) {
    this.root = runs.project.root;
    this.#runs = runs;
    this.#catalog = catalog;
    this.#closing = closing;
    setMaxListeners(0, closing);
  }

  /**
   * @param by The interface, as decisions are to name it: `cli`, `window`, `tray`.
   * @param isAgent Whether an agent is calling, which then can't do what the operations table keeps for a person.
   */
  seam(by: string, isAgent = false): Seam {
    const runs = this.#runs;
    const caller = this.#caller(by, isAgent);
    const untilClosed = (signal: AbortSignal): AbortSignal => AbortSignal.any([signal, this.#closing]);
    return {
      async call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
        try {
          return await (await (dispatcher ??= import("./handlers.ts"))).dispatch(caller, name, input);
        } catch (error) {
          throw VibeError.from(error);
        }
      },
      subscribe: (run, after, signal) => subscribe(runs, run, after, untilClosed(signal)),
      feed: (signal) => feed(runs, untilClosed(signal)),
      async *watch(target, signal) {
        yield* (await import("./service-handlers.ts")).watch(caller, target, untilClosed(signal));
      },
    };
  }

  /** As the operation `shell`, but in this process's own terminal, and to the shell's end. */
  async shellHere(run: string, isAgent: boolean, onReady: (shell: OpenShell, cwd: string) => void): Promise<Exit> {
    return (await import("./service-handlers.ts")).shellHere(this.#caller("cli", isAgent), run, onReady);
  }

  /** Whether this host has a shell or a dev server, which would then end with it. */
  hosts(service: string): boolean {
    return this.#runs.services.has(service);
  }

  /** Where a call's complete output is, for a transport that sends files as they are. */
  outputFile({ run, call }: Input<"output">): { file: string; bytes: number } {
    return locateTrace(this.#runs.project.store.locate(run), call);
  }

  get project(): Project {
    return this.#runs.project;
  }

  /** The runs that closing the host would interrupt. */
  working(): Run[] {
    return this.#runs.working();
  }

  /** Whether this host holds the run now. */
  owns(id: string): boolean {
    return this.#runs.ownerOf(id) !== undefined;
  }

  /** Whether any live host does. */
  isHeld(id: string): boolean {
    return Boolean(holderOf(this.project.store.locate(id).claims));
  }

  /** Resolves once this host no longer holds the run. */
  async released(id: string): Promise<void> {
    await this.#runs.ownerOf(id)?.released;
  }

  /** Lets go of a run at a gate, which keeps waiting. False if it was answered just now, and this host drives it on. */
  async leaveAtGate(id: string): Promise<boolean> {
    return (await this.#runs.ownerOf(id)?.leaveAtGate()) ?? true;
  }

  /** Lets go of every run that only waits at a gate, so that whoever answers carries it on. */
  async leaveGates(): Promise<void> {
    const idle = this.#runs.owned().filter((run) => isAtGate(run) && !meanwhileStep(run));
    await Promise.all(idle.map(({ id }) => this.leaveAtGate(id)));
  }

  /** Acts on what comes due, until the host closes or, with nothing to watch, `isDone`. */
  watch(isDone?: () => boolean): Promise<void> {
    return (this.#watching ??= import("./watching/watcher.ts").then(({ Watcher }) =>
      new Watcher(this.#runs).watch(isDone),
    ));
  }

  /** Whether the run could go on by itself, and no live host is watching for that. */
  isUnwatched(run: Run): boolean {
    return needsWatcher(run) && !holderOf(this.project.store.watcher);
  }

  /** For the host. Everything else closes the host. */
  async close(): Promise<void> {
    await Promise.all([this.#runs.close(), this.#watching]);
  }

  #caller(by: string, isAgent: boolean): Caller {
    return { runs: this.#runs, project: this.#runs.project, catalog: this.#catalog, by, isAgent };
  }
}
