import { mkdirSync } from "node:fs";
import { newEntry } from "../agents/new-entry.ts";
import { findProfile, readProfiles, removeProfile, saveProfile } from "../agents/profiles/saved.ts";
import { isBuiltIn, readRegistry, writeOwnEntry } from "../agents/registry.ts";
import { Remembered } from "../agents/remembered.ts";
import { findMethod } from "../agents/sign-in.ts";
import { SignInNeeded, visitAgent } from "../agents/visit.ts";
import { DIRECT, type AgentOperationName, type Profile } from "../contract/agents.ts";
import { VibeError } from "../contract/errors.ts";
import type { Output, Parsed } from "../contract/operations.ts";
import { defaultProfile } from "../session/agent-choice.ts";
import { editConfigFile, userConfigFile } from "../store/config.ts";
import { withLock } from "../store/lock.ts";

import type { AgentCatalog } from "./agent-catalog.ts";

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
