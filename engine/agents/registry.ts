import { closest } from "fastest-levenshtein";
import { join } from "node:path";
import { z } from "zod";
import builtIn from "../../resources/agents.json";
import { ONE_OFF, VibeError } from "../contract/errors.ts";
import { Address } from "../contract/sandbox.ts";
import { Permissions } from "../contract/settings.ts";
import { CostScope } from "../contract/values.ts";
import { changeConfig, readConfig } from "../system/config-file.ts";
import { Locations } from "./integrate/locations.ts";

const Id = z
  .string()
  .toLowerCase()
  .regex(/^[a-z0-9][\w.-]{0,63}$/, "Use letters, digits, dots and dashes");

const PackageName = z.string().regex(/^(@\w[\w.-]*\/)?\w[\w.-]*$/, "Give the name of an npm package");
const Version = z.string().regex(/^\d+\.\d+\.\d+[\w.+-]*$/, "Give an exact version, such as 1.2.3");

const Pinned = z.object({ name: PackageName, version: Version });

const Program = z.object({
  command: z.string().min(1),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
});
export type Program = z.infer<typeof Program>;

/** A place in an ACP message, as keys joined by dots. */
const Field = z.string().min(1);

const keysByField = new Map<string, string[]>();

export function valueAt(message: unknown, field: string | undefined): unknown {
  if (field === undefined) return undefined;
  // This is asked of every chunk that an agent sends.
  const keys = keysByField.get(field) ?? field.split(".");
  keysByField.set(field, keys);
  return keys.reduce((inner, key): unknown => (inner as Record<string, unknown> | null | undefined)?.[key], message);
}

/** As `valueAt`, where the key `*` stands for each item of a list or an object. */
export function valuesAt(message: unknown, field: string | undefined): unknown[] {
  const inside = (inner: unknown, key: string): unknown[] =>
    key === "*" ? Object.values(inner ?? {}) : [valueAt(inner, key)];
  return field?.split(".").reduce((all, key) => all.flatMap((inner) => inside(inner, key)), [message]) ?? [];
}

const HomePath = z.string().regex(/^(?![~/])(?!.*\.\.\/)./, "Give a path in the home folder, such as .agent/auth.json");

const RefusalKind = z.enum(["sign_in", "rate_limit", "other"]);
export type RefusalKind = z.infer<typeof RefusalKind>;

const LimitationCode = z.enum(["never_asks", "hides_errors", "hides_rate_limits", "no_tokens", "untested"]);
export type LimitationCode = z.infer<typeof LimitationCode>;

/** One effect of a profile. It applies only if the profile has every value that it names, such as `${key}`. */
const ProfilePart = z.object({
  /** An object is merged with the variable's earlier value and given as JSON. Null removes the variable. */
  env: z.record(z.string(), z.json()).optional(),
  /** For a setting that only a file can hold: `variable` leads the agent to a home folder that is the profile's own. */
  home: z
    .object({
      variable: z.string(),
      file: z.string(),
      settings: z.record(z.string(), z.json()),
      fresh: z.boolean().optional(),
    })
    .optional(),
  args: z.array(z.string()).optional(),
  terminal_args: z.array(z.string()).optional(),
});
export type ProfilePart = z.infer<typeof ProfilePart>;

/** All that Vibe knows about one agent. `docs/reference/agent-entries.md` describes each key. */
const Entry = z.object({
  id: Id,
  name: z.string().min(1).optional(),
  aliases: z.array(Id).optional(),
  scripted: z.boolean().optional(),
  package: Pinned.extend({
    scripts: z.boolean().optional(),
    with: z.array(Pinned).optional(),
    node: z.int().optional(),
  }).optional(),
  acp: Program.extend({
    ask_mode: z.string().optional(),
    modes: z.partialRecord(Permissions, z.string()).optional(),
    mode_prefix: z.string().min(1).optional(),
    session_meta: z.record(z.string(), z.json()).optional(),
    start_timeout_ms: z.int().min(1).optional(),
    pulls_messages: z.string().min(1).optional(),
    questions_field: Field.optional(),
    denial_reply: z.string().optional(),
    bound_to_folder: z.boolean().optional(),
    hidden_commands: z.array(z.string()).optional(),
    hidden_options: z.array(z.string()).optional(),
    silence_ms: z.int().min(1).optional(),
  }),
  terminal: Program.extend({ resume_args: z.array(z.string()).optional(), fallback: Program.optional() }).optional(),
  sign_in: z.object({ args: z.array(z.string()) }).optional(),
  profile: z.array(ProfilePart).optional(),
  ...Locations.shape,
  sandbox: z
    .object({
      domains: z.array(Address).optional(),
      variables: z.array(z.string().min(1)).optional(),
      login: z.array(z.union([HomePath, z.object({ file: HomePath, keys: z.array(z.string()) })])).optional(),
      settings: z.array(HomePath).optional(),
      mode: z.string().optional(),
    })
    .optional(),
  output: z.object({ file: Field.optional(), delta: Field.optional(), exit_code: Field.optional() }).optional(),
  tokens: z
    .object({
      in_updates: Field.optional(),
      by_model: Field.optional(),
      running_total: z.object({ method: z.string(), field: Field, total_of: z.array(Field) }).optional(),
      unreliable: z.boolean().optional(),
    })
    .optional(),
  cost_scope: CostScope.optional(),
  limit_field: Field.optional(),
  subagent_mark: Field.optional(),
  errors: z
    .object({
      kind_field: Field.optional(),
      kinds: z.record(z.string(), RefusalKind).optional(),
      conversation_gone: z.string().min(1).optional(),
    })
    .optional(),
  limitations: z.array(LimitationCode).optional(),
  error_mark: z.object({ field: Field, value: z.string() }).optional(),
});
export type AgentEntry = z.infer<typeof Entry> & { name: string };

const AgentsFile = z.object({ agents: z.array(Entry).default([]) });

export function isBuiltIn(id: string): boolean {
  return builtIn.agents.some((entry) => entry.id === id);
}

/** Gives the user's file this entry under the id, or none. Hold the data folder's lock. */
export function writeOwnEntry(dataDir: string, id: string, entry?: AgentEntry): void {
  changeConfig(join(dataDir, "agents.json"), AgentsFile, ({ agents }) => ({
    agents: [...agents.filter((other) => other.id !== id), ...(entry ? [entry] : [])],
  }));
}

/** The built-in agents, in order of preference, then the user's own. An entry of the user's overrides key by key. */
export function readRegistry(dataDir: string): AgentEntry[] {
  const own = readConfig(join(dataDir, "agents.json"), AgentsFile).agents;
  const entries = new Map<string, AgentEntry>();
  for (const entry of [...AgentsFile.parse(builtIn, ONE_OFF).agents, ...own]) {
    const earlier = entries.get(entry.id);
    // A mode that the user names holds under every policy, unless they name the others too.
    const modes = entry.acp.ask_mode === undefined ? earlier?.acp.modes : undefined;
    const acp = { ...earlier?.acp, modes, ...entry.acp };
    const sandbox = entry.sandbox && { sandbox: { ...earlier?.sandbox, ...entry.sandbox } };
    entries.set(entry.id, { name: entry.id, ...earlier, ...entry, acp, ...sandbox });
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
