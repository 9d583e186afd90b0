import { meanwhileStep } from "../contract/decide.ts";
import { workFor } from "../workflows/all.ts";
import { BaseClaim } from "../workflows/common/base-claim.ts";
import type { Project } from "../tasks/project.ts";
import { Processes } from "../workspace/processes.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Crew } from "./crew.ts";
import { splitterOf } from "./splitter.ts";

/** Performs the step that a stage has for while its run waits at a gate. Nothing but the owner's letting go waits for it. */
export class Meanwhile {
  readonly #project: Project;
  readonly #workspace: Workspace;
  readonly #crew: Crew;
  readonly #onEnd: (failure?: unknown) => void;
  #current: { controller: AbortController; done: Promise<void> } | undefined;

  constructor(project: Project, workspace: Workspace, crew: Crew, onEnd: (failure?: unknown) => void) {
    this.#project = project;
    this.#workspace = workspace;
    this.#crew = crew;
    this.#onEnd = onEnd;
  }

  get isAtWork(): boolean {
    return this.#current !== undefined;
  }

  /** Starts the step if the run has one, and gives it up if it no longer has. */
  follow(): void {
    const workspace = this.#workspace;
    const next = meanwhileStep(workspace.journal.run);
    if (!next) return this.giveUp();
    if (this.#current) return;
    const controller = new AbortController();
    const { signal } = controller;
    const { session } = this.#crew;
    const means = {
      splitter: splitterOf(this.#project),
      workspace,
      session,
      signal,
      processes: new Processes(workspace, signal),
      baseClaim: new BaseClaim(workspace.journal),
    };
    const end = (failure?: unknown): void => {
      this.#current = undefined;
      this.#onEnd(signal.aborted ? undefined : failure);
    };
    const done = workFor(next.stage)
      .then(({ steps }) => (signal.aborted ? undefined : steps[next.step]?.perform(means)))
      .then(() => end(), end);
    this.#current = { controller, done };
  }

  giveUp(): void {
    this.#current?.controller.abort();
  }

  /** Resolves once the step has cleared up after itself. */
  async stop(): Promise<void> {
    this.giveUp();
    await this.#current?.done;
  }
}
