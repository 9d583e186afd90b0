import { mkdirSync } from "node:fs";
import { locateAgent, type Installation } from "../agents/installation.ts";
import { Installs } from "../agents/installs.ts";
import { limitationsOf } from "../agents/limitations.ts";
import { rememberedModels } from "../agents/models.ts";
import { probeAgent } from "../agents/probe.ts";
import { findProfile, readProfiles, removeProfile, saveProfile } from "../agents/profiles/saved.ts";
import { findAgent, readRegistry, type AgentEntry } from "../agents/registry.ts";
import { DIRECT, type AgentOperationName, type AgentStatus, type Profile } from "../contract/agents.ts";
import { parseInput, VibeError } from "../contract/errors.ts";
import { operations, type Input, type Output, type Parsed } from "../contract/operations.ts";
import type { Model } from "../contract/values.ts";
import { editConfigFile, readUserConfig, userConfigFile } from "../store/config.ts";
import { withLock } from "../store/lock.ts";

/** The user's agents and profiles, as one host sees them. None of it needs a project. */
export class AgentCatalog {
  readonly installation: Installation;
  readonly installs: Installs;
  readonly closing: AbortSignal;
  readonly #probes = new Set<Promise<unknown>>();

  constructor(installation: Installation, closing: AbortSignal) {
    this.installation = installation;
    this.installs = new Installs(installation);
    this.closing = closing;
  }

  /** As `Seam.call`, for a caller that has no project. */
  async call<Name extends AgentOperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    return catalogHandlers[name]({ catalog: this }, parseInput(operations[name].input, input) as never);
  }

  /** The name of the user's default profile. */
  get chosenProfile(): string {
    return readUserConfig(this.installation.dataDir).profile?.toLowerCase() ?? DIRECT;
  }

  find(agent: string): AgentEntry {
    return findAgent(this.installation.dataDir, agent);
  }

  statusOf(entry: AgentEntry): AgentStatus {
    const { id, name, aliases = [], scripted = false, package: pinned } = entry;
    const location = locateAgent(entry, this.installation);
    return {
      id,
      name,
      aliases,
      scripted,
      installed: location !== undefined,
      installing: this.installs.has(id),
      install_error: location ? null : this.installs.failureOf(id),
      command: entry.acp.command,
      path: location?.path ?? null,
      source: location?.source ?? null,
      package: pinned ? { name: pinned.name, version: pinned.version } : null,
      has_terminal: entry.terminal !== undefined,
      has_sign_in: entry.terminal !== undefined && entry.sign_in !== undefined,
      models: rememberedModels(this.installation.dataDir, id),
      limitations: limitationsOf(entry),
    };
  }

  probe(entry: AgentEntry, profile: string | undefined, onNotice?: (message: string) => void): Promise<Model[]> {
    this.closing.throwIfAborted();
    const probe = probeAgent(entry, this.installation, { profile, signal: this.closing, onNotice });
    this.#probes.add(probe);
    return probe.finally(() => this.#probes.delete(probe));
  }

  /** For the host, once it has aborted `closing`. Resolves when no process of an install or a probe is left. */
  async close(): Promise<void> {
    await Promise.allSettled([this.installs.close(), ...this.#probes]);
  }
}

type CatalogHandlers = {
  [Name in AgentOperationName]: (
    caller: { catalog: AgentCatalog },
    input: Parsed<Name>,
  ) => Output<Name> | Promise<Output<Name>>;
};

export const catalogHandlers: CatalogHandlers = {
  agents: ({ catalog }) => readRegistry(catalog.installation.dataDir).map((entry) => catalog.statusOf(entry)),
  async installAgent({ catalog }, { agent }) {
    await catalog.installs.install(catalog.find(agent));
    return catalog.statusOf(catalog.find(agent));
  },
  installProgress: ({ catalog }, { agent, after }) => catalog.installs.progress(catalog.find(agent).id, after),
  async cancelInstall({ catalog }, { agent }) {
    await catalog.installs.cancel(catalog.find(agent).id);
    return catalog.statusOf(catalog.find(agent));
  },
  models: ({ catalog }, { agent, profile }) => catalog.probe(catalog.find(agent), profile),
  profiles: ({ catalog }) => readProfiles(catalog.installation.dataDir),
  saveProfile: ({ catalog }, profile) => changeProfiles(catalog, (dataDir) => saveProfile(dataDir, profile)),
  async useProfile({ catalog }, { name }) {
    const { dataDir } = catalog.installation;
    const profile = findProfile(dataDir, name)?.name ?? null;
    await editConfigFile(userConfigFile(dataDir), { profile });
    return { name: profile ?? DIRECT };
  },
  removeProfile: ({ catalog }, { name }) =>
    changeProfiles(catalog, (dataDir) => {
      if (catalog.chosenProfile === name) {
        throw new VibeError("wrong_state", `"${name}" is your default profile. Choose another first.`, {
          remedy: { action: "use_own_login" },
        });
      }
      removeProfile(dataDir, name);
    }),
};

async function changeProfiles({ installation }: AgentCatalog, change: (dataDir: string) => void): Promise<Profile[]> {
  const { dataDir } = installation;
  mkdirSync(dataDir, { recursive: true });
  await withLock(dataDir, () => change(dataDir));
  return readProfiles(dataDir);
}
