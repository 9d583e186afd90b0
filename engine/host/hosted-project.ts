import { setMaxListeners } from "node:events";
import { parseInput, VibeError } from "../contract/errors.ts";
import { operations, type Input, type OperationName, type Output, type Parsed } from "../contract/operations.ts";
import { isWorking, type Run } from "../contract/run.ts";
import type { Seam } from "../contract/seam.ts";
import { rememberProject } from "../store/known-projects.ts";
import { locateTrace } from "../store/traces.ts";
import { feed } from "../runs/feed.ts";
import { handlers } from "./handlers.ts";
import type { Project } from "../tasks/project.ts";
import { Runs } from "../runs/run-manager.ts";
import { subscribe } from "../runs/subscription.ts";

/** After these, a run has a worktree, from which the way back to its project must be known. */
const STARTS_RUNS = new Set<OperationName>(["create", "race", "start"]);

/** One project in one host. Every interface goes through its seam, and it renders nothing. */
export class RunManager {
  readonly root: string;
  readonly #runs: Runs;
  readonly #closing: AbortSignal;

  constructor(project: Project, closing: AbortSignal) {
    this.root = project.root;
    this.#runs = new Runs(project, closing);
    this.#closing = closing;
    setMaxListeners(0, closing);
  }

  /** @param by The interface, as decisions are to name it: `cli`, `window`, `tray`. */
  seam(by: string): Seam {
    const runs = this.#runs;
    const untilClosed = (signal: AbortSignal): AbortSignal => AbortSignal.any([signal, this.#closing]);
    return {
      async call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
        try {
          const parsed = parseInput(operations[name].input, input) as Parsed<Name>;
          if (STARTS_RUNS.has(name)) rememberProject(runs.project.dataDir, runs.project.root);
          return await handlers[name]({ runs, project: runs.project, by }, parsed);
        } catch (error) {
          throw VibeError.from(error);
        }
      },
      subscribe: (run, after, signal) => subscribe(runs, run, after, untilClosed(signal)),
      feed: (signal) => feed(runs, untilClosed(signal)),
    };
  }

  /** Where a call's complete output is, for a transport that sends files as they are. */
  outputFile(input: Input<"output">): { file: string; bytes: number } {
    const { run, call } = parseInput(operations.output.input, input);
    return locateTrace(this.#runs.project.store.locate(run), call);
  }

  get project(): Project {
    return this.#runs.project;
  }

  /** The runs that closing the host would interrupt. */
  working(): Run[] {
    return [...this.#runs.owners.values()].map(({ run }) => run).filter(isWorking);
  }

  /** Whether this host holds the run now. */
  owns(id: string): boolean {
    return this.#runs.owners.has(id);
  }

  /** Resolves once this host no longer holds the run. */
  async released(id: string): Promise<void> {
    await this.#runs.owners.get(id)?.released;
  }

  /** Lets go of a run at a gate, which keeps waiting. False if it was answered just now, and this host drives it on. */
  async leaveAtGate(id: string): Promise<boolean> {
    return (await this.#runs.owners.get(id)?.leaveAtGate()) ?? true;
  }

  /** For the host. Everything else closes the host. */
  close(): Promise<void> {
    return this.#runs.close();
  }
}
