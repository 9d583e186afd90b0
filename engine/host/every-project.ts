import { existsSync } from "node:fs";
import { messageOf } from "../contract/errors.ts";
import { knownProjects } from "../store/known-projects.ts";
import { Store } from "../store/layout.ts";

/**
 * Opens each project in which the user has had a run. One that has been moved or deleted is passed over.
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
    if (!existsSync(new Store(root).path)) continue;
    try {
      const project = await open(root);
      projects.set(project.root, project);
    } catch (error) {
      problems.push(`${root} can't be opened. ${messageOf(error)}`);
    }
  }
  return { projects: [...projects.values()], problems };
}
