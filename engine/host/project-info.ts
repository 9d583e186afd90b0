import { basename } from "node:path";
import { readRegistry } from "../agents/registry.ts";
import { AgentInfo } from "../contract/agents.ts";
import { messageOf } from "../contract/errors.ts";
import type { Configuration, ProjectInfo } from "../contract/operations.ts";
import { runnerOf } from "../contract/runners.ts";
import { homeOf } from "../forges/remotes.ts";
import { requireIdentity } from "../git/identity.ts";
import { currentBranch } from "../git/repository.ts";
import { alwaysAllowed } from "../store/allowed-commands.ts";
import { readProjectConfig, readUserConfig, userConfigFile } from "../store/config.ts";
import { branchesOf, findBase, remoteOnlyBranches } from "../tasks/base-branch.ts";
import type { Project } from "../tasks/project.ts";
import { listRunners, requireRunner } from "../tasks/runners.ts";
import { BUILT_IN_DEFAULTS, defaultsOf, devCommandOf } from "../tasks/settings.ts";
import { shellFor } from "../tasks/shell.ts";
import { startNotices } from "../tasks/start-notices.ts";
import type { AgentCatalog } from "./agent-catalog.ts";

/** Never fails over a broken file or an unready repository: those are its `problems`. */
export async function describeProject(project: Project, catalog: AgentCatalog): Promise<ProjectInfo> {
  const { root, git } = project;
  const problems = new Set<string>();
  const noting = async <Result>(look: () => Result | Promise<Result>): Promise<Result | undefined> => {
    try {
      return await look();
    } catch (error) {
      problems.add(messageOf(error));
      return undefined;
    }
  };
  const [branch, branches] = await Promise.all([
    currentBranch(git),
    branchesOf(git),
    noting(() => requireIdentity(git)),
  ]);
  const agents = (await noting(() => agentsOf(catalog))) ?? [];
  const config = await noting(() => defaultsOf(project));
  const defaults = config?.defaults ?? { ...BUILT_IN_DEFAULTS, base: branch ?? undefined };
  const [remote_branches, home, notices] = await Promise.all([
    remoteOnlyBranches(git, branches),
    noting(() => homeOf(git, project.forges.sites, defaults.base)),
    noting(() => startNotices(git, { copy: defaults.copy })),
    noting(() => requireRunner(project.dataDir, runnerOf(defaults))),
    noting(() => findBase(git, defaults.base)),
    noting(() => shellFor(project, defaults.shell)),
  ]);
  return {
    root,
    name: basename(root),
    branch,
    branches,
    remote_branches,
    agents,
    runners: (await noting(() => listRunners(project.dataDir))) ?? [],
    defaults,
    dev: (await noting(() => devCommandOf(project))) ?? null,
    forge: home ? { kind: home.site.kind, repository: home.repository } : null,
    problems: [...problems, ...(config?.warnings ?? [])],
    notices: notices ?? [],
  };
}

function agentsOf(catalog: AgentCatalog): AgentInfo[] {
  return readRegistry(catalog.installation.dataDir).map((entry) => AgentInfo.parse(catalog.statusOf(entry)));
}

export function configurationOf({ root, store, dataDir }: Project): Configuration {
  return {
    project: describeFile(store.config, () => readProjectConfig(store).values),
    user: describeFile(userConfigFile(dataDir), () => readUserConfig(dataDir)),
    allowed_commands: alwaysAllowed({ dataDir, root }, "commands"),
    allowed_prefixes: alwaysAllowed({ dataDir, root }, "prefixes"),
  };
}

function describeFile<Values>(
  file: string,
  read: () => Values,
): { file: string; values: Partial<Values>; problem: string | null } {
  try {
    return { file, values: read(), problem: null };
  } catch (error) {
    return { file, values: {}, problem: messageOf(error) };
  }
}
