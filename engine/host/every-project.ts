import { existsSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../contract/errors.ts";
import { knownProjects } from "../store/known-projects.ts";
import { Store } from "../store/layout.ts";
import { scheduleFolders, schedulesPath } from "../store/schedules.ts";

/**
 * Opens each project in which the user has had a run or a schedule. One that has been moved or deleted is passed over.
 *
 * It is no operation of the seam, since a server's client must learn of no project but those that are served.
 *
 * @param others More folders to try, such as the recent ones.
 */
export async function openEveryProject<Opened extends { root: string }>(
  dataDir: string,
  open: (root: string) => Promise<Opened>,
  others: string[] = [],
): Promise<{ projects: Opened[]; problems: string[] }> {
  const projects = new Map<string, Opened>();
  const problems: string[] = [];
  for (const root of [...new Set([...knownProjects(dataDir), ...others])].toSorted()) {
    const hasSchedules = scheduleFolders({ dataDir, root }).length > 0;
    if (hasSchedules && !existsSync(join(root, ".git"))) {
      const advice = `Put it back, or delete ${schedulesPath({ dataDir, root })} and add them where it is now.`;
      problems.push(`${root} is gone, so its schedules can't start. ${advice}`);
      continue;
    }
    if (!hasSchedules && !existsSync(new Store(root).path)) continue;
    try {
      const project = await open(root);
      projects.set(project.root, project);
    } catch (error) {
      problems.push(`${root} can't be opened. ${messageOf(error)}`);
    }
  }
  return { projects: [...projects.values()], problems };
}

export function projectsWithSchedules(dataDir: string): string[] {
  return knownProjects(dataDir).filter((root) => scheduleFolders({ dataDir, root }).length > 0);
}
