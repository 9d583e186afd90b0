import { mkdirSync } from "node:fs";
import { locateAgent, type Installation } from "../agents/installation.ts";
import { Installs } from "../agents/installs.ts";
import { planSignIn } from "../agents/launch.ts";
import { limitationsOf } from "../agents/limitations.ts";
import { newEntry } from "../agents/new-entry.ts";
import { probeAgent, type Probe } from "../agents/probe.ts";
import { findProfile, readProfiles, removeProfile, saveProfile } from "../agents/profiles/saved.ts";
import { canSignIn } from "../agents/refusal.ts";
import { findAgent, isBuiltIn, readRegistry, writeOwnEntry, type AgentEntry } from "../agents/registry.ts";
import { Remembered } from "../agents/remembered.ts";
import { findMethod } from "../agents/sign-in.ts";
import { SignInNeeded, visitAgent } from "../agents/visit.ts";
import { refuseAgent } from "../contract/access.ts";
import { DIRECT, type AgentOperationName, type AgentStatus, type Profile } from "../contract/agents.ts";
import { parseInput, VibeError } from "../contract/errors.ts";
import type { SignInMethod } from "../contract/offers.ts";
import { operations, type Input, type Output, type Parsed } from "../contract/operations.ts";
import type { Model } from "../contract/values.ts";
import { defaultProfile } from "../session/agent-choice.ts";
import { editConfigFile, readUserConfig, userConfigFile } from "../store/config.ts";
import { withLock } from "../store/lock.ts";
import type { LaunchPlan } from "../system/supervisor.ts";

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
  async call<Name extends AgentOperationName>(name: Name, input: Input<Name>, isAgent = false): Promise<Output<Name>> {
    const parsed = parseInput(operations[name].input, input);
    if (isAgent) refuseAgent(operations[name].access, parsed);
    return catalogHandlers[name]({ catalog: this }, parsed as never);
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
    const { models, offer } = new Remembered(this.installation.dataDir, id);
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
      has_sign_in: canSignIn(entry, offer),
      added: !isBuiltIn(id),
      models,
      options: offer?.options ?? null,
      offer: offer ?? null,
      limitations: limitationsOf(entry),
    };
  }

  probe(entry: AgentEntry, probe: Omit<Probe, "signal">): Promise<Model[]> {
    return this.whileOpen(() => probeAgent(entry, this.installation, { ...probe, signal: this.closing }));
  }

  /** Asks the agent for its methods, and gives the chosen one's id. `plan` is set if that needs a terminal. */
  async wayToSignIn(
    name: string,
    cwd: string,
    choose: (methods: SignInMethod[]) => Promise<string | undefined>,
  ): Promise<{ method: string; plan?: LaunchPlan }> {
    const { installation, closing: signal } = this;
    const entry = this.find(name);
    const methods = await this.whileOpen(() =>
      visitAgent(entry, installation, { signal }, async (agent) => agent.greeting.sign_in),
    );
    const { id, terminal } = findMethod(entry, methods, await choose(methods));
    return { method: id, plan: terminal && planSignIn(entry, installation, { env: installation.env, cwd }, id) };
  }

  /** For work that starts an agent, which closing must wait for. */
  whileOpen<Result>(work: () => Promise<Result>): Promise<Result> {
    this.closing.throwIfAborted();
    const working = work();
    this.#probes.add(working);
    return working.finally(() => this.#probes.delete(working));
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
  models: ({ catalog }, { agent, profile }) => catalog.probe(catalog.find(agent), { profile }),
  async tryAgent({ catalog }, { agent, profile }) {
    const entry = catalog.find(agent);
    await catalog.probe(entry, {
      profile: profile ?? defaultProfile(catalog.installation.dataDir, entry),
      awaitsCommands: true,
    });
    return catalog.statusOf(entry);
  },
  async addAgent({ catalog }, input) {
    const entry = newEntry(catalog.installation, input);
    // One that wants a sign-in speaks ACP, and can be signed in to once it is added.
    await catalog.probe(entry, { awaitsCommands: true }).catch((error: unknown) => {
      if (!(error instanceof SignInNeeded)) throw error;
    });
    await changeData(catalog, (dataDir) => writeOwnEntry(dataDir, entry.id, entry));
    return catalog.statusOf(entry);
  },
  async removeAgent({ catalog }, { agent }) {
    const { id, name } = catalog.find(agent);
    if (isBuiltIn(id))
      throw new VibeError("wrong_state", `${name} comes with Vibe. Only an agent that you added can be removed.`);
    await changeData(catalog, (dataDir) => writeOwnEntry(dataDir, id));
    return catalog.call("agents", {});
  },
  async signIn({ catalog }, { agent: name, method: id }) {
    const { installation, closing: signal } = catalog;
    const entry = catalog.find(name);
    await catalog.whileOpen(() =>
      visitAgent(entry, installation, { signal }, async (agent) => {
        const method = findMethod(entry, agent.greeting.sign_in, id);
        const remedy = { action: "sign_in", target: entry.id } as const;
        if (method.terminal) throw new VibeError("invalid_input", `"${method.name}" needs a terminal.`, { remedy });
        await agent.signIn(method.id);
      }),
    );
    new Remembered(installation.dataDir, entry.id).noteSignIn(id);
    return catalog.statusOf(entry);
  },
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

async function changeProfiles(catalog: AgentCatalog, change: (dataDir: string) => void): Promise<Profile[]> {
  await changeData(catalog, change);
  return readProfiles(catalog.installation.dataDir);
}

async function changeData(
  { installation: { dataDir } }: AgentCatalog,
  change: (dataDir: string) => void,
): Promise<void> {
  mkdirSync(dataDir, { recursive: true });
  await withLock(dataDir, () => change(dataDir));
}
