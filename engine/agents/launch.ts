import which from "which";
import { VibeError } from "../contract/errors.ts";
import type { Environment } from "../system/environment.ts";
import type { LaunchPlan } from "../system/supervisor.ts";
import { readRegistry, type AgentEntry } from "./registry.ts";

/** Where a host finds agents. */
export interface Installation {
  env: Environment;
  dataDir: string;
  /** The folder of Vibe's own built programs. */
  programs: string;
}

/** The path of the agent's ACP program, or null if it isn't installed. */
export function locateAgent(entry: AgentEntry, installation: Installation): string | null {
  return which.sync(expand(entry.acp.command, installation), { path: installation.env.PATH, nothrow: true });
}

export function requireInstalled(entry: AgentEntry, installation: Installation): string {
  const path = locateAgent(entry, installation);
  if (path) return path;
  const advice = entry.package
    ? `Install it with "npm install -g ${entry.package.name}@${entry.package.version}".`
    : `Install it, or correct its command in agents.json in ${installation.dataDir}.`;
  throw new VibeError("agent_missing", `${entry.name} is not installed: ${entry.acp.command} was not found. ${advice}`);
}

/** The first agent that is installed. One that follows a script is never chosen unasked. */
export function defaultAgent(installation: Installation): AgentEntry | undefined {
  return readRegistry(installation.dataDir).find((entry) => !entry.scripted && locateAgent(entry, installation));
}

export function planAcpLaunch(
  entry: AgentEntry,
  installation: Installation,
  { env, cwd }: Pick<LaunchPlan, "env" | "cwd">,
): LaunchPlan {
  return {
    command: requireInstalled(entry, installation),
    args: entry.acp.args?.map((arg) => expand(arg, installation)) ?? [],
    env: { ...env, ...entry.acp.env },
    cwd,
  };
}

/** The agent's own CLI, continuing a conversation if one is named and the registry says how. */
export function planTerminalLaunch(
  entry: AgentEntry,
  installation: Installation,
  { env, cwd, session }: Pick<LaunchPlan, "env" | "cwd"> & { session?: string },
): LaunchPlan {
  const { terminal, name } = entry;
  if (!terminal) throw new VibeError("wrong_state", `${name} has no terminal command. Give it one in agents.json.`);
  const resumeArgs = session ? terminal.resume_args?.map((arg) => arg.replaceAll("${session}", () => session)) : [];
  for (const program of terminal.fallback ? [terminal, terminal.fallback] : [terminal]) {
    const command = which.sync(expand(program.command, installation), { path: installation.env.PATH, nothrow: true });
    const args = program.args?.map((arg) => expand(arg, installation)) ?? [];
    if (command) return { command, args: [...args, ...(resumeArgs ?? [])], env: { ...env, ...program.env }, cwd };
  }
  throw new VibeError(
    "agent_missing",
    `${name} is not installed: ${terminal.command} was not found. Install it first.`,
  );
}

function expand(template: string, { programs }: Installation): string {
  return template.replaceAll("${node}", () => process.execPath).replaceAll("${programs}", () => programs);
}
