import type { OperationName, Output, Parsed } from "../contract/operations.ts";
import type { CommandName } from "../contract/parts/part.ts";
import type { Run } from "../contract/run.ts";
import type { RunManager } from "../runs/run-manager.ts";
import type { Project } from "../tasks/project.ts";
import type { AgentCatalog } from "./agent-catalog.ts";

export interface Caller {
  runs: RunManager;
  project: Project;
  catalog: AgentCatalog;
  /** The interface that calls. */
  by: string;
  isAgent: boolean;
}

export type Handlers = {
  [Name in OperationName]: (caller: Caller, input: Parsed<Name>) => Output<Name> | Promise<Output<Name>>;
};

export function toOwner(name: CommandName): (caller: Caller, input: { run: string; force?: boolean }) => Promise<Run> {
  return ({ runs, by }, input) => runs.command(input.run, { name, input, by }, input.force);
}
