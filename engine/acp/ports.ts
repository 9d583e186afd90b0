// What a session has on each side of it: the project, and the editor.
import type { AgentContext, ClientCapabilities, McpServerStdio } from "@agentclientprotocol/sdk";
import type { Input, OperationName, Output } from "../contract/operations.ts";
import type { Run } from "../contract/run.ts";
import type { Seam } from "../contract/seam.ts";

/** The interface, as decisions name it. */
export const VIEWER = "editor";

/** The operations that change a run. */
export type RunCommand = { [Name in OperationName]: Output<Name> extends Run ? Name : never }[OperationName];

export type Drive = <Name extends RunCommand>(name: Name, input: Input<Name>) => Promise<Run>;

export interface OpenProject {
  seam: Seam;
  /** Whether a live process has the run. */
  isHeld: (run: string) => boolean;
  /** Applies a command in a process that outlives this one, which gives the servers to any agent that it starts. */
  driveWith: (servers: McpServerStdio[]) => Drive;
}

export interface Editor {
  client: AgentContext;
  capabilities: ClientCapabilities;
}
