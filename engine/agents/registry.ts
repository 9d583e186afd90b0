import { closest } from "fastest-levenshtein";
import { join } from "node:path";
import { z } from "zod";
import builtIn from "../../resources/agents.json";
import { ONE_OFF, VibeError } from "../contract/errors.ts";
import { readConfig } from "../system/config-file.ts";
import { Locations } from "./integrate/locations.ts";

const Id = z
  .string()
  .toLowerCase()
  .regex(/^[a-z0-9][\w.-]{0,63}$/, "Use letters, digits, dots and dashes");

const PackageName = z.string().regex(/^(@\w[\w.-]*\/)?\w[\w.-]*$/, "Give the name of an npm package");
const Version = z.string().regex(/^\d+\.\d+\.\d+[\w.+-]*$/, "Give an exact version, such as 1.2.3");

const Program = z.object({
  command: z.string().min(1),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
});
export type Program = z.infer<typeof Program>;

/** A place in an ACP message, as keys joined by dots. */
const Field = z.string().min(1);

export function valueAt(message: unknown, field: string | undefined): unknown {
  return field?.split(".").reduce((inner, key): unknown => Reflect.get(Object(inner), key), message);
}

/** One effect of a profile. It applies only if the profile has every value that it names, such as `${key}`. */
const ProfilePart = z.object({
  /** An object is merged with the variable's earlier value and given as JSON. Null removes the variable. */
  env: z.record(z.string(), z.json()).optional(),
  /** For a setting that only a file can hold: `variable` leads the agent to a home folder that is the profile's own. */
  home: z.object({ variable: z.string(), file: z.string(), settings: z.record(z.string(), z.json()) }).optional(),
  args: z.array(z.string()).optional(),
  terminal_args: z.array(z.string()).optional(),
});
export type ProfilePart = z.infer<typeof ProfilePart>;

/** All that Vibe knows about one agent. `docs/agents.md` describes each key. */
const Entry = z.object({
  id: Id,
  name: z.string().min(1).optional(),
  aliases: z.array(Id).optional(),
  scripted: z.boolean().optional(),
  package: z.object({ name: PackageName, version: Version, scripts: z.boolean().optional() }).optional(),
  acp: Program.extend({ ask_mode: z.string().optional(), start_timeout_ms: z.int().min(1).optional() }),
  terminal: Program.extend({ resume_args: z.array(z.string()).optional(), fallback: Program.optional() }).optional(),
  sign_in: z.object({ args: z.array(z.string()) }).optional(),
  profile: z.array(ProfilePart).optional(),
  ...Locations.shape,
  output: z.object({ file: Field.optional(), delta: Field.optional() }).optional(),
  tokens: z.object({ in_updates: Field.optional(), unreliable: z.boolean().optional() }).optional(),
  error_mark: z.object({ field: Field, value: z.string() }).optional(),
});
export type AgentEntry = z.infer<typeof Entry> & { name: string };

const AgentsFile = z.object({ agents: z.array(Entry).default([]) });

/** The built-in agents, in order of preference, then the user's own. An entry of the user's overrides key by key. */
export function readRegistry(dataDir: string): AgentEntry[] {
  const own = readConfig(join(dataDir, "agents.json"), AgentsFile).agents;
  const entries = new Map<string, AgentEntry>();
  for (const entry of [...AgentsFile.parse(builtIn, ONE_OFF).agents, ...own]) {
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
