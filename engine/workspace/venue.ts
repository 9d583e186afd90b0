// Where a worktree's programs run: in the worktree itself, or in its clone on a runner.
import type { Pause } from "../contract/pause.ts";
import type { Worktree } from "../git/worktree.ts";
import type { Environment } from "../system/environment.ts";
import type { Launcher } from "../system/launcher.ts";
import { portAnswers } from "../system/ports.ts";
import { runLogged, Supervised, type LaunchPlan } from "../system/supervisor.ts";
import { runEnvironment, runVariables } from "./environment.ts";

/** What a shell and a dev server need, beside a way to start programs. */
export interface Ground extends Launcher {
  /** The program here that is a person's shell on the files, and what ends all that it leaves elsewhere. */
  shell: (run: { id: string; port: number }) => Promise<{ plan: LaunchPlan; name: string; stop?: () => Promise<void> }>;
  /** The line that starts a dev server with this command. */
  devLine: (command: string) => string;
  /** Makes the run's port here lead to its dev server. */
  expose: (port: number) => { answers: () => Promise<boolean>; close?: () => void };
}

export interface Venue {
  /** Whether the worktree's own hooks and programs may run on this machine, unconfined. */
  readonly isLocal: boolean;
  /** Whether an agent may stay up between turns. */
  readonly keepsAgents: boolean;
  /** Whether setup has still to run where it was entered, though the worktree has been set up. */
  readonly lacksSetUp: boolean;
  /** Why the programs that it has started were cut off, if they were. */
  readonly loss: Pause | undefined;
  /** Gets ready to start programs on the worktree's files as they are now. It is held until `leave`. */
  enter: (signal: AbortSignal) => Promise<Ground>;
  /**
   * Brings what those programs have written into the worktree.
   *
   * @param when Before a removal, it looks even if none has run since the last fetch.
   */
  fetch: (when?: "before_removal") => Promise<void>;
  /** What it holds that no fetch brings, while it is entered. */
  strays: () => Promise<string[]>;
  /** Whether it is still there. Rejects if its runner is out of reach. */
  isThere: () => Promise<boolean>;
  /** Holds a pod that was left by a killed host or a lost connection, so that `leave` gives it up. Never rejects. */
  reclaim: () => Promise<void>;
  noteSetUp: () => void;
  /** An agent or a person is about to work there, so what the next fetch fails to bring would be missed. */
  noteAuthor: () => void;
  /** Makes its git hooks those that the user has now. Enter it first. */
  renewHooks: () => Promise<void>;
  /** For a scratch worktree of the same run. It is held with this one. */
  beside: (worktree: Worktree) => Venue;
  /** These two never reject. What they can't remove, they name. */
  leave: () => Promise<void>;
  remove: () => Promise<void>;
}

/** @param project Its environment is read at each start. */
export function localVenue(project: { root: string; env: Environment }, { path: cwd }: Worktree): Venue {
  const nothing = async (): Promise<void> => {};
  return {
    isLocal: true,
    keepsAgents: true,
    lacksSetUp: false,
    loss: undefined,
    enter: async () => ({
      cwd,
      environmentFor: (run) => runEnvironment(project.env, project.root, run),
      start: (plan, key, shell) => new Supervised(plan, key, { stdio: "pipe", shell }),
      run: runLogged,
      shell: async (run) =>
        (await import("./services/user-shell.ts")).userShell(
          { ...project.env, ...runVariables(project.root, run) },
          cwd,
        ),
      devLine: (command) => command,
      expose: (port) => ({ answers: () => portAnswers(port) }),
    }),
    fetch: nothing,
    strays: async () => [],
    isThere: async () => true,
    reclaim: nothing,
    noteSetUp: () => {},
    noteAuthor: () => {},
    renewHooks: nothing,
    beside: (worktree) => localVenue(project, worktree),
    leave: nothing,
    remove: nothing,
  };
}
