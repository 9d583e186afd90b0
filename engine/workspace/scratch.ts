// A second worktree, in which a run's checks are tried on other files. Nobody works there, so nothing in it is kept.
import getPort from "get-port";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { NewEvent } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import { alignSubmodules } from "../git/submodules.ts";
import { Worktree } from "../git/worktree.ts";
import { tryClaim, type Claim } from "../store/claim.ts";
import { withLock } from "../store/lock.ts";
import { copyFiles } from "./copy-files.ts";
import { stopOrphans } from "./mend.ts";
import { checkoutHookFor } from "./prepare.ts";
import { Processes, type CommandResult } from "./processes.ts";
import { runEach, runnableIn, TEARDOWN } from "./teardown.ts";
import type { Workspace } from "./workspace.ts";

const POLL_MS = 25;

/** A run has one at a time. */
export class Scratch {
  readonly #workspace: Workspace;
  readonly #claim: Claim;
  readonly #guise: { id: string; port: number };

  private constructor(workspace: Workspace, claim: Claim, port: number) {
    const { journal, git, worktree, venue } = workspace;
    // The branch is deleted by force, so it must be no name that a person would choose.
    const branch = `${worktree.branch}-base-${journal.run.uuid.slice(0, 8)}`;
    const copy = new Worktree(git, `${worktree.path}-base`, branch);
    this.#workspace = { ...workspace, worktree: copy, venue: venue.beside(copy) };
    this.#claim = claim;
    // What setup makes and teardown removes is often named for `VIBE_RUN`, and the run's own must be left alone.
    this.#guise = { id: `${journal.run.id}base`, port };
  }

  static async claim(workspace: Workspace, signal: AbortSignal): Promise<Scratch> {
    const port = await getPort({ host: "127.0.0.1" });
    for (;;) {
      const claim = tryClaim(workspace.journal.folder.scratch);
      if (claim) return new Scratch(workspace, claim, port);
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  /** Removes what a dead host left of one, or a trial that was given up. */
  static async sweep(workspace: Workspace, signal = new AbortController().signal): Promise<void> {
    if (!existsSync(workspace.journal.folder.scratch)) return;
    const scratch = await Scratch.claim(workspace, signal);
    await stopOrphans(workspace.journal.run);
    await scratch.dispose(signal);
  }

  processes(signal: AbortSignal): Processes {
    return new Processes(this.#workspace, signal, this.#guise);
  }

  /** Checks a commit out, and sets it up as the run's own worktree was. Gives the first failure, as the call's result. */
  async prepare(commit: string, call: string, signal: AbortSignal): Promise<CommandResult | undefined> {
    const { journal, git, worktree } = this.#workspace;
    const processes = this.processes(signal);
    await this.#remove(signal);
    await withLock(journal.folder.store.path, () => worktree.register(commit));
    await worktree.populate();
    await alignSubmodules(worktree.git, git);
    await copyFiles(this.#workspace, signal);
    const args = await checkoutHookFor(this.#workspace);
    if (args)
      await processes.call(call, "post-checkout hook", { command: "git", args, timeoutMs: LIMITS.checkoutHookMs });
    for (const command of journal.run.settings.setup) {
      const result = await processes.call(call, command);
      if (!result.passed) return result;
    }
    return undefined;
  }

  /** Nobody waits for a teardown once the signal has fired. The copy then stays until the next trial, or the run's end. */
  async dispose(signal: AbortSignal): Promise<void> {
    await this.#remove(signal).catch(() => {});
    this.#claim.release();
  }

  async #remove(signal: AbortSignal): Promise<void> {
    const { journal, worktree, venue } = this.#workspace;
    const { teardown = [] } = journal.run.settings;
    const tell = (...events: NewEvent[]): void => journal.append(...events);
    const name = `The teardown of ${this.#guise.id}, a copy of the base,`;
    const commands = worktree.isWhole ? await runnableIn(venue, teardown, tell, name) : [];
    await runEach(commands, tell, name, async (command) => {
      signal.throwIfAborted();
      const { passed } = await this.processes(signal).call("scratch-teardown", command, TEARDOWN);
      signal.throwIfAborted();
      return passed;
    });
    await venue.remove();
    await worktree.remove();
  }
}
