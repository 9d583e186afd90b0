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
export class Machine {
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
    return machineHandlers[name]({ project: { machine: this } }, parseInput(operations[name].input, input) as never);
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

type MachineHandlers = {
  [Name in AgentOperationName]: (
    caller: { project: { machine: Machine } },
    input: Parsed<Name>,
  ) => Output<Name> | Promise<Output<Name>>;
};

export const machineHandlers: MachineHandlers = {
  agents: ({ project: { machine } }) =>
    readRegistry(machine.installation.dataDir).map((entry) => machine.statusOf(entry)),
  async installAgent({ project: { machine } }, { agent }) {
    await machine.installs.install(machine.find(agent));
    return machine.statusOf(machine.find(agent));
  },
  installProgress: ({ project: { machine } }, { agent, after }) =>
    machine.installs.progress(machine.find(agent).id, after),
  async cancelInstall({ project: { machine } }, { agent }) {
    await machine.installs.cancel(machine.find(agent).id);
    return machine.statusOf(machine.find(agent));
  },
  models: ({ project: { machine } }, { agent, profile }) => machine.probe(machine.find(agent), profile),
  profiles: ({ project: { machine } }) => readProfiles(machine.installation.dataDir),
  saveProfile: ({ project: { machine } }, profile) =>
    changeProfiles(machine, (dataDir) => saveProfile(dataDir, profile)),
  async useProfile({ project: { machine } }, { name }) {
    const { dataDir } = machine.installation;
    const profile = findProfile(dataDir, name)?.name ?? null;
    await editConfigFile(userConfigFile(dataDir), { profile });
    return { name: profile ?? DIRECT };
  },
  removeProfile: ({ project: { machine } }, { name }) =>
    changeProfiles(machine, (dataDir) => {
      if (machine.chosenProfile === name) {
        const advice = `Choose another first, as with "vibe profiles use direct".`;
        throw new VibeError("wrong_state", `"${name}" is your default profile. ${advice}`);
      }
      removeProfile(dataDir, name);
    }),
};

async function changeProfiles({ installation }: Machine, change: (dataDir: string) => void): Promise<Profile[]> {
  const { dataDir } = installation;
  mkdirSync(dataDir, { recursive: true });
  await withLock(dataDir, () => change(dataDir));
  return readProfiles(dataDir);
}
