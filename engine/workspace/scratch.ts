// A second worktree, in which a run's checks are tried on other files. Nobody works there, so nothing in it is kept.
import getPort from "get-port";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../contract/limits.ts";
import { checkoutHookOf } from "../git/hooks.ts";
import { alignSubmodules } from "../git/submodules.ts";
import { Worktree } from "../git/worktree.ts";
import { tryClaim, type Claim } from "../store/claim.ts";
import { withLock } from "../store/lock.ts";
import { copyFiles } from "./copy-files.ts";
import { Processes, type CommandResult } from "./processes.ts";
import { TEARDOWN } from "./teardown.ts";
import type { Workspace } from "./workspace.ts";

const POLL_MS = 25;

/** A run has one at a time. */
export class Scratch {
  readonly #workspace: Workspace;
  readonly #claim: Claim;
  readonly #guise: { id: string; port: number };

  private constructor(workspace: Workspace, claim: Claim, port: number) {
    const { journal, git, worktree } = workspace;
    this.#workspace = { ...workspace, worktree: new Worktree(git, `${worktree.path}-base`, `${worktree.branch}-base`) };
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

  /** Removes what a dead host left of one. A live one is its holder's to remove. */
  static async sweep(workspace: Workspace): Promise<void> {
    const { scratch } = workspace.journal.folder;
    const claim = existsSync(scratch) && tryClaim(scratch);
    if (claim) await new Scratch(workspace, claim, await getPort({ host: "127.0.0.1" })).dispose();
  }

  processes(signal: AbortSignal): Processes {
    return new Processes(this.#workspace, signal, this.#guise);
  }

  /** Checks a commit out, and sets it up as the run's own worktree was. Gives the first failure, as the call's result. */
  async prepare(commit: string, call: string, signal: AbortSignal): Promise<CommandResult | undefined> {
    const { journal, git, worktree } = this.#workspace;
    const processes = this.processes(signal);
    await this.#remove();
    await withLock(journal.folder.store.path, () => worktree.register(commit));
    await worktree.populate();
    await alignSubmodules(worktree.git, git);
    await copyFiles(this.#workspace, signal);
    const args = await checkoutHookOf(git, worktree);
    if (args)
      await processes.call(call, "post-checkout hook", { command: "git", args, timeoutMs: LIMITS.checkoutHookMs });
    for (const command of journal.run.settings.setup) {
      const result = await processes.call(call, command);
      if (!result.passed) return result;
    }
    return undefined;
  }

  /** What can't be removed now is tried again when the run ends. */
  async dispose(): Promise<void> {
    await this.#remove().catch(() => {});
    this.#claim.release();
  }

  async #remove(): Promise<void> {
    const { journal, worktree } = this.#workspace;
    const processes = this.processes(new AbortController().signal);
    for (const command of worktree.isWhole ? (journal.run.settings.teardown ?? []) : []) {
      await processes.call("scratch-teardown", command, TEARDOWN);
    }
    await worktree.remove();
  }
}
