import type { McpServerStdio } from "@agentclientprotocol/sdk";
import type { Installation } from "../agents/installation.ts";
import { knownKeys } from "../agents/profiles/keys.ts";
import type { Forges } from "../forges/forges.ts";
import type { Git } from "../git/git.ts";
import type { Store } from "../store/layout.ts";
import type { Places } from "../workspace/runners/places.ts";

/** One repository, as a host has it open. */
export interface Project extends Installation {
  root: string;
  /** The folder below the top that this process was started in. Its new tasks are given from there. */
  folder?: string;
  /** The MCP servers of the editor for which this process drives a run. They are never stored. */
  editorServers?: McpServerStdio[];
  store: Store;
  /** Runs in the user's checkout. */
  readonly git: Git;
  forges: Forges;
  places: Places;
}

/** A server's other variables can hold what a log must keep, such as the project's path. */
const SECRET_NAME = /key|token|secret|passw|(^|_)pat$/i;

/** What must be in no log or trace. */
export function secretsOf(project: Project): string[] {
  const variables = (project.editorServers ?? []).flatMap(({ env }) => env);
  const lent = variables.filter(({ name }) => SECRET_NAME.test(name)).map(({ value }) => value);
  return [...knownKeys(project), ...Object.values(project.forges.tokens), ...lent];
}
