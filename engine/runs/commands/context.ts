import type { Project } from "../../tasks/project.ts";
import type { CommandContext } from "../../workflows/work.ts";
import type { Services } from "../services/services.ts";

/** The commands that every run has may also need its project's config and agents, or their host's services. */
export interface OwnerContext extends CommandContext {
  project: Project;
  services: Services;
}
