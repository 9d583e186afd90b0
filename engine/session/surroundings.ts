import type { McpServerStdio } from "@agentclientprotocol/sdk";
import type { Installation } from "../agents/installation.ts";
import type { Journal } from "../store/journal.ts";

/** All that a conversation knows of the world. */
export interface Surroundings {
  project: Installation & { root: string; editorServers?: McpServerStdio[] };
  journal: Journal;
  /** The folder on this machine that has the agent's files. On a runner, the agent works in a copy. */
  files: string;
  /** It aborts when the run is stopped, and is new each time that the run is set going. */
  signal: () => AbortSignal;
}

/** As the reason of an abort: a person has stopped the turn, and the agent may stay up. */
export class TurnStopped extends Error {}
