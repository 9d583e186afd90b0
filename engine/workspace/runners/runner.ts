// How a place is made, entered and removed, which is all that runners differ in.
import type { Duplex, Readable, Writable } from "node:stream";
import type { NewEvent } from "../../contract/events.ts";
import { Pause } from "../../contract/pause.ts";
import type { Away } from "../../system/launcher.ts";
import type { LaunchPlan } from "../../system/supervisor.ts";

/** What `Link.shell` runs there, as `sh -c`. Its script comes as a line of its input, so no command line has a key. */
export const READ_SCRIPT = 'read -r s; eval "$(printf %b "$s")"';

/** A shell at the other end of a link. Its streams are bytes, have back-pressure, and never emit an error. */
export interface Pipes {
  stdin: Writable;
  /** These two end when the shell and all that share them have, or the connection is lost. */
  stdout: Readable;
  stderr: Readable;
  /** Whether what is still on its way is dropped when the shell ends, as in Kubernetes. */
  dropsLastOutput?: boolean;
  /** Hangs up, which ends both outputs. What runs there need not end. */
  close: () => void;
}

/** One process's way into one run's place. */
export interface Link {
  /** Completes "It runs …": `on build-box`. */
  where: string;
  /** The folder for Vibe's files there, which need not exist yet. A relative one is where a shell starts. */
  root: string;
  /** The first that is opened lasts as long as the link. All share one network, and can signal each other's processes. */
  shell: () => Pipes;
  /** A connection to a port of `localhost` there. It just ends if nothing listens. */
  connect: (port: number) => Duplex;
  /** A program here that runs `sh FILE` on a terminal there, joined to its own, and ends with its exit code. */
  terminal: (file: string) => Omit<LaunchPlan, "cwd">;
  /** What to do about what the first shell said as it failed, if that is known. */
  adviceOn?: (complaint: string) => string | undefined;
  /** A sentence, if the place is known to have gone. It is set before the outputs of a shell that went with it end. */
  whyGone?: string;
  /** As in `Away`. */
  admit?: Away["admit"];
  /** Leaves nothing of the link in this process. The place stays. */
  close: () => Promise<void>;
}

export interface PlaceRequest {
  /** The run's id, and its uuid. */
  run: string;
  uuid: string;
  /** Tells the project from every other, and from its copies: 16 hex digits. */
  project: string;
  /** For what the user should know meanwhile, such as `place_awaited`. */
  tell: (...events: NewEvent[]) => void;
  signal: AbortSignal;
}

/** One thing that a runner needs. */
export interface Finding {
  ok: boolean;
  /** What was found or, in whole sentences, what is missing and what to do. */
  text: string;
}

export interface Runner {
  /** Whether a place is removed as soon as nobody works in it. */
  isFleeting: boolean;
  /** Whether programs there see this machine's files: the installed agents, and the project's git objects. */
  seesHome: boolean;
  /**
   * Enters the run's place, and makes it if there is none. It throws `runnerFailure`, or a `Wait` with the code
   * `runner_full` if a later try may find room.
   */
  enter: (request: PlaceRequest) => Promise<Link>;
  /** As `enter`, but undefined if the place is gone. */
  reenter: (request: PlaceRequest) => Promise<Link | undefined>;
  /** Called once the run's own folder in the root is empty and its link is closed. Safe to repeat. */
  remove: (request: PlaceRequest) => Promise<void>;
  /** What can be told without a place. Never throws. */
  test: (signal: AbortSignal) => Promise<Finding[]>;
}

/** @param problem In whole sentences, with what to do about it. */
export function runnerFailure(problem: string): Pause {
  return new Pause("runner_failed", problem, { action: "runners" });
}
