// What a shell can complete. It is asked at each Tab, so it opens no host: no run is recovered, and nothing is stored.
import { resolve } from "node:path";
import { z } from "zod";
import { DIRECT } from "../contract/agents.ts";
import { dataDirOf, userEnvironment, type Environment } from "../system/environment.ts";
import { readRecord, realPathOf } from "../system/files.ts";
import { readProfiles } from "../agents/profiles/saved.ts";
import { readRegistry } from "../agents/registry.ts";
import { Remembered } from "../agents/remembered.ts";
import { Git } from "../git/git.ts";
import { Store } from "../store/layout.ts";
import { scheduleFolders } from "../store/schedules.ts";
import { branchesOf } from "../tasks/base-branch.ts";
import { runnerNames } from "../tasks/runners.ts";
import { findProject } from "./find-project.ts";

export interface Name {
  value: string;
  description?: string;
}

interface Search {
  /** What each name is to begin with. */
  start: string;
  dataDir: string;
  env: Environment;
  root: () => Promise<string>;
}

const LATEST_RUNS = 100;
const Titled = z.object({ title: z.string() });

const SOURCES = {
  async runs({ root, start }) {
    const folders = new Store(await root()).runs().filter(({ id }) => id.startsWith(start));
    return folders
      .toSorted((first, second) => second.id.localeCompare(first.id, "en", { numeric: true }))
      .slice(0, LATEST_RUNS)
      .map(({ id, slug, snapshot }) => ({ value: id, description: readRecord(snapshot, Titled)?.title ?? slug }));
  },
  branches: async ({ root, env }) => (await branchesOf(new Git(await root(), env))).map((value) => ({ value })),
  schedules: async ({ root, dataDir }) =>
    scheduleFolders({ dataDir, root: await root() }).map((each) => ({
      value: each.id,
      description: each.read()?.prompt,
    })),
  agents: ({ dataDir }) => readRegistry(dataDir).map(({ id, name }) => ({ value: id, description: name })),
  models: ({ dataDir }) =>
    readRegistry(dataDir).flatMap((agent) =>
      new Remembered(dataDir, agent.id).models.map(({ id }) => ({ value: id, description: agent.name })),
    ),
  profiles: ({ dataDir }) => [DIRECT, ...readProfiles(dataDir).map(({ name }) => name)].map((value) => ({ value })),
  runners: ({ dataDir }) => runnerNames(dataDir).map((value) => ({ value })),
} satisfies Record<string, (search: Search) => Name[] | Promise<Name[]>>;

export type NameKind = keyof typeof SOURCES;

export async function namesOf(kind: NameKind, start: string, folder: string, from: NodeJS.ProcessEnv): Promise<Name[]> {
  const env = userEnvironment(from);
  const dataDir = realPathOf(dataDirOf(env));
  const root = async (): Promise<string> => (await findProject(resolve(folder), env, dataDir)).root;
  return SOURCES[kind]({ start, dataDir, env, root });
}
