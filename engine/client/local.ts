// `vibe/client/local`. It reads the user's files, so it needs Node.
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { liveAnnouncements } from "../system/announcements.ts";
import { dataDirOf, userEnvironment } from "../system/environment.ts";
import { realPathOf } from "../system/files.ts";
import type { Endpoint } from "./requests.ts";

/** The running server that has the project of a folder open, or the oldest if several do. */
export function findServer(
  folder: string,
  env: Record<string, string | undefined> = process.env,
): (Endpoint & { root: string }) | undefined {
  const root = repositoryOf(folder);
  for (const { token, projects } of liveAnnouncements(dataDirOf(userEnvironment(env)))) {
    const project = projects.find((served) => served.root === root);
    if (project) return { api: project.api, token, root: project.root, ...(env.VIBE_RUN && { run: env.VIBE_RUN }) };
  }
  return undefined;
}

/** The root of the innermost git checkout that holds a path. */
export function repositoryOf(path: string): string | undefined {
  const real = realPathOf(resolve(path));
  if (existsSync(join(real, ".git"))) return real;
  return dirname(real) === real ? undefined : repositoryOf(dirname(real));
}
