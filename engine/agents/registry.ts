import { closest } from "fastest-levenshtein";
import { join } from "node:path";
import { z } from "zod";
import builtIn from "../../resources/agents.json";
import { VibeError } from "../contract/errors.ts";
import { readConfig } from "../system/config-file.ts";
import { Locations } from "./integrate/locations.ts";

const Id = z
  .string()
  .toLowerCase()
  .regex(/^[a-z0-9][\w.-]{0,63}$/, "Use letters, digits, dots and dashes");

const Program = z.object({
  command: z.string().min(1),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
});
export type Program = z.infer<typeof Program>;

/** A place in an ACP message, as keys joined by dots. */
const Field = z.string().min(1);

/** All that Vibe knows about one agent. `docs/agents.md` describes each key. */
const Entry = z.object({
  id: Id,
  name: z.string().min(1).optional(),
  aliases: z.array(Id).optional(),
  scripted: z.boolean().optional(),
  package: z.object({ name: z.string(), version: z.string() }).optional(),
  acp: Program.extend({ ask_mode: z.string().optional(), start_timeout_ms: z.int().min(1).optional() }),
  terminal: Program.extend({ resume_args: z.array(z.string()).optional(), fallback: Program.optional() }).optional(),
  ...Locations.shape,
  output: z.object({ file: Field.optional(), delta: Field.optional() }).optional(),
});
export type AgentEntry = z.infer<typeof Entry> & { name: string };

const AgentsFile = z.object({ agents: z.array(Entry).default([]) });

/** The built-in agents, in order of preference, then the user's own. An entry of the user's overrides key by key. */
export function readRegistry(dataDir: string): AgentEntry[] {
  const own = readConfig(join(dataDir, "agents.json"), AgentsFile).agents;
  const entries = new Map<string, AgentEntry>();
  for (const entry of [...AgentsFile.parse(builtIn).agents, ...own]) {
    const earlier = entries.get(entry.id);
    entries.set(entry.id, { name: entry.id, ...earlier, ...entry, acp: { ...earlier?.acp, ...entry.acp } });
  }
  return [...entries.values()];
}

/** @param name An id or an alias, in any letter case. */
export function findAgent(dataDir: string, name: string): AgentEntry {
  const registry = readRegistry(dataDir);
  const wanted = name.toLowerCase();
  const entry = registry.find(({ id }) => id === wanted) ?? registry.find(({ aliases }) => aliases?.includes(wanted));
  if (entry) return entry;
  const ids = registry.map(({ id }) => id);
  const advice = `Did you mean "${closest(wanted, ids)}"? The agents are ${ids.join(", ")}.`;
  throw new VibeError("unknown_agent", `There is no agent "${name}". ${advice}`);
}
