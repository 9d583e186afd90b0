import type { Project } from "../../tasks/project.ts";
import type { CommandContext } from "../../workflows/work.ts";

/** The commands that every run has may also need its project's config and agents. */
export interface OwnerContext extends CommandContext {
  project: Project;
}
