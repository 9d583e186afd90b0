import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { VibeError } from "../../contract/errors.ts";
import { INTEGRATION_NAME } from "../../contract/integration.ts";
import type { Integration, IntegrationPart, IntegrationParts, IntegrationScope } from "../../contract/integration.ts";
import type { Installation } from "../installation.ts";
import type { AgentEntry } from "../registry.ts";
import { AgentFile } from "./agent-file.ts";
import { isPresent, pathsIn } from "./locations.ts";
import { mcpPart } from "./mcp-part.ts";
import type { Part } from "./part.ts";
import { skillPart } from "./skill-part.ts";
import { commandFile, writeCommand } from "./stable-command.ts";

/** Outside a project there is no `root`, and only the global scope. */
export type Site = Installation & { root?: string };

/** The files that may hold a part, and how to read one. */
interface Candidates {
  paths: string[];
  read(path: string): Part;
}

export function describeIntegration(entry: AgentEntry, site: Site): Integration {
  const partsIn = (scope: IntegrationScope): IntegrationParts => {
    if (scope === "project" && !site.root) return { mcp: null, skill: null };
    const { mcp, skill } = candidatesOf(entry, site, scope);
    return { mcp: describePart(mcp), skill: describePart(skill) };
  };
  return {
    agent: entry.id,
    name: entry.name,
    offered: isPresent(offerFile(entry, site)),
    global: partsIn("global"),
    project: partsIn("project"),
  };
}

/** Every file is read before any is written, so one that doesn't parse leaves them all untouched. */
export function addIntegration(entry: AgentEntry, site: Site, scope: IntegrationScope): void {
  if (!entry.mcp) {
    const advice = `If it takes MCP servers, give it an "mcp" key in agents.json in ${site.dataDir}.`;
    throw new VibeError("wrong_state", `Vibe doesn't know where ${entry.name} keeps its MCP config. ${advice}`);
  }
  const { mcp, skill } = candidatesOf(entry, site, scope);
  const parts = [readAll(mcp), readAll(skill)].map(chosen);
  writeCommand(site);
  for (const part of parts) {
    if (part?.state === "absent") part.add();
    if (part?.state === "added") part.refresh();
  }
  markOffered(entry, site);
}

export function removeIntegration(entry: AgentEntry, site: Site, scope: IntegrationScope): void {
  const { mcp, skill } = candidatesOf(entry, site, scope);
  // The skill goes first, since it may be in a folder that was made for the config.
  for (const part of [...readAll(skill), ...readAll(mcp)].filter(isAdded)) part.remove();
  markOffered(entry, site);
}

/**
 * Brings what Vibe added up to date in both scopes, and clears what is stale: an entry that another of the agent's
 * files also has, and a skill whose server is gone. It adds nothing, and never throws: it gives what went wrong.
 */
export function refreshIntegrations(entry: AgentEntry, project: Installation & { root: string }): string[] {
  return (["global", "project"] as const).flatMap((scope) => {
    try {
      const { mcp, skill } = candidatesOf(entry, project, scope);
      const [servers, skills] = [readAll(mcp), readAll(skill)];
      const server = chosen(servers);
      const current = server && server.state !== "absent" ? [server, chosen(skills)] : [];
      const added = [...skills, ...servers].filter(isAdded);
      if (added.length > 0) writeCommand(project);
      for (const part of added) {
        if (current.includes(part)) part.refresh();
        else part.remove();
      }
      return [];
    } catch (error) {
      return [VibeError.from(error).message];
    }
  });
}

export function markOffered(entry: AgentEntry, site: Site): void {
  const file = offerFile(entry, site);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, "");
}

function offerFile({ id }: AgentEntry, { dataDir }: Site): string {
  return join(dataDir, "integrations", `${id}.offered`);
}

function candidatesOf(
  { mcp, skills }: AgentEntry,
  site: Site,
  scope: IntegrationScope,
): { mcp?: Candidates; skill?: Candidates } {
  const root = scope === "global" ? null : site.root;
  if (root === undefined) throw new VibeError("not_a_repository", "The project scope needs a git repository.");
  const open = (path: string): AgentFile => new AgentFile(path, site.dataDir, root);
  return {
    mcp: mcp && {
      paths: pathsIn(mcp, site.env, root),
      read: (path) => mcpPart(open(path), mcp, commandFile(site.dataDir)),
    },
    skill: skills && {
      paths: pathsIn(skills, site.env, root).map((folder) => join(folder, INTEGRATION_NAME, "SKILL.md")),
      read: (path) => skillPart(open(path)),
    },
  };
}

function readAll(candidates: Candidates | undefined): Part[] {
  return candidates?.paths.map((path) => candidates.read(path)) ?? [];
}

/** The one that counts: the user's own, or else Vibe's, or else a file that exists, or else the first. */
function chosen(parts: Part[]): Part | undefined {
  const own = parts.find(({ state }) => state === "users_own");
  return own ?? parts.find(isAdded) ?? parts.find(({ file }) => isPresent(file)) ?? parts[0];
}

function isAdded({ state }: Part): boolean {
  return state === "added";
}

function describePart(candidates: Candidates | undefined): IntegrationPart | null {
  if (!candidates) return null;
  const parts: Part[] = [];
  for (const file of candidates.paths) {
    try {
      parts.push(candidates.read(file));
    } catch (error) {
      return { file, state: "unreadable", problem: VibeError.from(error).message };
    }
  }
  const part = chosen(parts);
  return part ? { file: part.file, state: part.state, problem: null } : null;
}
