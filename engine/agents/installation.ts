import { join } from "node:path";
import { z } from "zod";
import { VibeError } from "../contract/errors.ts";
import type { Environment } from "../system/environment.ts";
import { readRecord } from "../system/files.ts";
import { system } from "../system/os/index.ts";
import { readRegistry, type AgentEntry } from "./registry.ts";

/** Where a host finds agents. */
export interface Installation {
  env: Environment;
  dataDir: string;
  /** The folder of Vibe's own built programs. */
  programs: string;
}

export interface Location {
  path: string;
  source: "path" | "vibe";
}

export type Package = NonNullable<AgentEntry["package"]>;

const Manifest = z.object({ bin: z.union([z.string(), z.record(z.string(), z.string())]) });

/** One of an agent's programs: the user's own if it is on the PATH, and otherwise the one that Vibe installed. */
export function locateProgram(entry: AgentEntry, command: string, installation: Installation): Location | undefined {
  const expanded = expand(command, installation);
  const onPath = system.programs.find(expanded, installation.env);
  if (onPath) return { path: onPath, source: expanded === command ? "path" : "vibe" };
  if (!entry.package) return undefined;
  const path = programIn(packageFolder(installation.dataDir, entry.id, entry.package), entry.package, command);
  return path === undefined ? undefined : { path, source: "vibe" };
}

export function locateAgent(entry: AgentEntry, installation: Installation): Location | undefined {
  return locateProgram(entry, entry.acp.command, installation);
}

export function requireInstalled(entry: AgentEntry, installation: Installation): Location {
  const location = locateAgent(entry, installation);
  if (!location) throw notInstalled(entry, entry.acp.command, installation);
  return location;
}

export function notInstalled(entry: AgentEntry, command: string, installation: Installation): VibeError {
  const problem = `${entry.name} is not installed: ${command} was not found.`;
  if (entry.package && !locateAgent(entry, installation)) {
    return new VibeError("agent_missing", problem, { remedy: { action: "install_agent", target: entry.id } });
  }
  const advice = `Install it, or correct its command in agents.json in ${installation.dataDir}.`;
  return new VibeError("agent_missing", `${problem} ${advice}`);
}

export function noAgentInstalled(): VibeError {
  const message = "No agent is installed. Choose one, or try the demo, which needs none.";
  return new VibeError("agent_missing", message, { remedy: { action: "agents" } });
}

/** The first agent that is installed. One that follows a script is never chosen unasked. */
export function defaultAgent(installation: Installation): AgentEntry | undefined {
  return readRegistry(installation.dataDir).find((entry) => !entry.scripted && locateAgent(entry, installation));
}

/** Where Vibe installs an agent. The folder exists only once it is complete. */
export function packageFolder(dataDir: string, agent: string, wanted: Package): string {
  return join(
    dataDir,
    "agents",
    agent,
    packagesOf(wanted)
      .map(({ version }) => version)
      .join("+"),
  );
}

/** The agent's package, and those that it needs beside it. */
export function packagesOf(wanted: Package): Pick<Package, "name" | "version">[] {
  return [wanted, ...(wanted.with ?? [])];
}

/** Reads the package's manifest, since what npm puts in `.bin` differs between systems. */
export function programIn(folder: string, wanted: Package, command: string): string | undefined {
  return packagesOf(wanted)
    .map(({ name }) => programOf(folder, name, command))
    .find(Boolean);
}

function programOf(folder: string, name: string, command: string): string | undefined {
  const root = join(folder, "node_modules", name);
  const bin = readRecord(join(root, "package.json"), Manifest)?.bin ?? {};
  const programs = typeof bin === "string" ? [[name.replace(/.*\//, ""), bin]] : Object.entries(bin);
  const file = programs.find(([program]) => program === command)?.[1];
  return file && join(root, file);
}

export function expand(template: string, { programs }: Installation): string {
  return template.replaceAll("${node}", () => process.execPath).replaceAll("${programs}", () => programs);
}
