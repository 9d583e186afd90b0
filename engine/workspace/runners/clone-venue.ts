import { isReady } from "../../contract/parts/checkout.ts";
import type { Pause } from "../../contract/pause.ts";
import type { Git } from "../../git/git.ts";
import { asConfigured } from "../../git/wary.ts";
import type { Worktree } from "../../git/worktree.ts";
import type { Ground } from "../venue.ts";
import { cloneRecordOf, forgetClone, noteOnClone } from "./clone-record.ts";
import { Clone } from "./clone.ts";
import { groundOf } from "./ground.ts";
import type { Lease } from "./lease.ts";
import type { Stay } from "./stay.ts";

export interface Home {
  /** In the user's checkout, with their own settings for hooks. */
  git: Git;
  dataDir: string;
}

/** A worktree whose programs run in a clone. The worktree stays the truth, and all of Vibe's own git works on it alone. */
export abstract class CloneVenue {
  readonly isLocal = false;
  protected readonly home: Home;
  protected readonly stay: Stay;
  protected readonly worktree: Worktree;
  /** Of the clone's folder in the place. */
  protected abstract readonly name: string;

  constructor(home: Home, stay: Stay, worktree: Worktree) {
    this.home = home;
    this.stay = stay;
    this.worktree = worktree;
  }

  get keepsAgents(): boolean {
    return !this.stay.runner?.isFleeting;
  }

  get lacksSetUp(): boolean {
    return !cloneRecordOf(this.worktree)?.is_set_up;
  }

  get loss(): Pause | undefined {
    return this.stay.loss;
  }

  async isThere(): Promise<boolean> {
    if (!cloneRecordOf(this.worktree)) return false;
    return (await this.stay.exclusively(() => this.stay.reenter())) !== undefined;
  }

  noteSetUp(): void {
    if (cloneRecordOf(this.worktree)) noteOnClone(this.worktree, { is_set_up: true });
  }

  noteAuthor(): void {
    if (cloneRecordOf(this.worktree)) noteOnClone(this.worktree, { has_author: true });
  }

  renewHooks(): Promise<void> {
    return this.stay.ifInside(async (lease) => (await this.cloneIn(lease)).renewHooks());
  }

  /** Gives the clone the worktree's files, and makes it first if need be. If it did, it gives what the user should know. */
  protected async furnish(lease: Lease, clone: Clone, signal: AbortSignal): Promise<string[] | undefined> {
    const hangUp = (): void => lease.lose("the run was stopped");
    const isThere = await this.fetchFrom(clone);
    signal.throwIfAborted();
    // Sending a whole repository can take minutes.
    if (!isThere) signal.addEventListener("abort", hangUp);
    const warnings = isThere
      ? undefined
      : await clone.make().finally(() => signal.removeEventListener("abort", hangUp));
    noteOnClone(this.worktree, { may_have_edits: true });
    await clone.send();
    return warnings;
  }

  /** False if there is no clone. */
  protected async fetchFrom(clone: Clone | undefined): Promise<boolean> {
    if (await clone?.fetch()) return true;
    forgetClone(this.worktree);
    return false;
  }

  protected async cloneIn(lease: Lease): Promise<Clone> {
    const { stay, worktree, name } = this;
    const { guest, runner } = stay;
    return new Clone({
      lease,
      name,
      home: { journal: { folder: guest.folder, run: await guest.run() }, worktree },
      plain: asConfigured(this.home.git, worktree),
      seesHome: runner?.seesHome ?? false,
      tell: guest.tell,
    });
  }

  protected async groundIn(lease: Lease, { path: cwd }: Clone): Promise<Ground> {
    const run = await this.stay.guest.run();
    const { setup, shell } = run.settings;
    const owed = { setup: this.lacksSetUp && isReady(run) ? setup : [], shell };
    return groundOf({ lease, cwd, owed, root: this.stay.runner?.seesHome ? this.home.git.cwd : undefined });
  }
}
