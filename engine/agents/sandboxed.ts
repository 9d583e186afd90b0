// What an agent needs in the sandbox, by its entry.
import { isAbsolute, normalize } from "node:path";
import type { Profile } from "../contract/agents.ts";
import { addressesIn } from "../contract/sandbox.ts";
import { isNamedBy, type Environment } from "../system/environment.ts";
import { statsOf } from "../system/files.ts";
import type { Admission, AgentFile } from "../system/launcher.ts";
import { expand, locateAgent, type Installation } from "./installation.ts";
import { pathsIn } from "./integrate/locations.ts";
import { readProfiles } from "./profiles/saved.ts";
import { readRegistry, type AgentEntry } from "./registry.ts";

const FOLDER_VARIABLE = /\$\{(\w+):-([^}]*)\}/g;
const SCRIPT = /\.([cm]?[jt]s|py|sh)$/;
const BASE_URL = /(URL|_BASE|ENDPOINT)$/;

/** The user's variables that are this agent's. Those that move its files don't go along, since the files are copied. */
export function ownVariables(entry: AgentEntry, env: Environment): Environment {
  const moving = folderVariablesOf(entry);
  const isOwn = (name: string): boolean => isNamedBy(entry.sandbox?.variables ?? [], name) && !moving.includes(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => isOwn(name)));
}

/** @param planned The variables that the agent is to be started with. */
export function admissionOf(
  entry: AgentEntry,
  profile: Profile | undefined,
  { env }: Installation,
  planned: Environment,
): Admission {
  const urls = Object.entries(planned).flatMap(([name, value]) => (BASE_URL.test(name) ? value : []));
  const provider = profile?.base_url ? addressesIn(profile.base_url) : (entry.sandbox?.domains ?? []);
  return {
    addresses: [...provider, ...urls.flatMap(addressesIn)],
    files: filesOf(entry, env).filter(({ path, isLogin }) => !isFolder(path) && !(isLogin && profile?.key)),
  };
}

/** What the sandbox must show and hide for all agents alike. */
export function agentsOnMachine(installation: Installation): {
  programs: string[];
  logins: string[];
  folders: Record<string, string>;
  variables: string[];
} {
  const entries = readRegistry(installation.dataDir);
  const files = entries.flatMap((entry) => filesOf(entry, installation.env));
  const folders = files.filter(({ path, isLogin }) => !isLogin && isFolder(path));
  const scripts = entries.flatMap(({ acp }) => acp.args ?? []).map((arg) => expand(arg, installation));
  return {
    programs: [
      ...entries.flatMap((entry) => locateAgent(entry, installation)?.path ?? []),
      ...scripts.filter((arg) => isAbsolute(arg) && SCRIPT.test(arg)),
    ],
    logins: files.flatMap(({ path, isLogin }) => (isLogin ? path : [])),
    folders: Object.fromEntries(folders.map(({ name, path }) => [name, path])),
    variables: [
      ...entries.flatMap((entry) => [...(entry.sandbox?.variables ?? []), ...folderVariablesOf(entry)]),
      ...readProfiles(installation.dataDir).flatMap(({ key }) => (key?.source === "env" ? key.name : [])),
    ],
  };
}

function filesOf({ sandbox }: AgentEntry, env: Environment): AgentFile[] {
  const fileAt = (template: string): Pick<AgentFile, "name" | "path"> => ({
    name: normalize(template.replace(FOLDER_VARIABLE, "$2")),
    path: pathsIn({ global: template, project: template }, env, null)[0] ?? "",
  });
  return [
    ...(sandbox?.login ?? []).map((login) =>
      typeof login === "string"
        ? { ...fileAt(login), isLogin: true }
        : { ...fileAt(login.file), isLogin: true, keys: login.keys },
    ),
    ...(sandbox?.settings ?? []).map((template) => ({ ...fileAt(template), isLogin: false })),
  ];
}

function folderVariablesOf({ sandbox }: AgentEntry): string[] {
  return [...JSON.stringify(sandbox ?? {}).matchAll(FOLDER_VARIABLE)].map(([, name = ""]) => name);
}

function isFolder(path: string): boolean {
  return statsOf(path)?.isDirectory() ?? false;
}
