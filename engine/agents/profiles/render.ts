import { parse } from "jsonc-parser";
import { join } from "node:path";
import { DIRECT, type Profile } from "../../contract/agents.ts";
import { VibeError } from "../../contract/errors.ts";
import { readConfigText } from "../../system/config-file.ts";
import { homeOf, type Environment } from "../../system/environment.ts";
import { ensureFile, parseJson } from "../../system/files.ts";
import type { Away } from "../../system/launcher.ts";
import type { AgentEntry, ProfilePart } from "../registry.ts";

const PLACEHOLDER = /\$\{(base_url|key|model)\}/g;
const LABELS = { base_url: "base URL", key: "key", model: "model" };

type Field = keyof typeof LABELS;
type Values = Partial<Record<Field, string>>;

/** For an agent whose entry says nothing about profiles. */
const PLAIN_PARTS: ProfilePart[] = [
  { env: { VIBE_PROFILE_BASE_URL: "${base_url}" } },
  { env: { VIBE_PROFILE_KEY: "${key}" } },
];

export interface Rendered {
  /** The whole environment. */
  env: Environment;
  args: string[];
  /** For the agent's own CLI only, after `args`. */
  terminalArgs: string[];
  /** A model that none of these sets. */
  modelToChoose?: string;
}

/** Applies a profile to an agent's environment, by the agent's entry alone. The user's own files are not touched. */
export function renderProfile(
  entry: AgentEntry,
  profile: Profile | undefined,
  values: Pick<Values, "key" | "model">,
  inherited: Environment,
  dataDir: string,
): Rendered {
  const { homes, removed: _, ...rendered } = render(entry, profile, values, inherited);
  for (const home of homes)
    rendered.env[home.variable] = makeHome(home, inherited, join(dataDir, "homes", profile?.name ?? ""));
  return rendered;
}

/** For a runner. A home folder there has only the profile's settings, and a variable that must go is empty. */
export async function renderProfileAway(
  entry: AgentEntry,
  profile: Profile | undefined,
  values: Pick<Values, "key" | "model">,
  added: Environment,
  put: Away["put"],
): Promise<Rendered> {
  const { homes, removed, ...rendered } = render(entry, profile, values, added);
  for (const name of removed) rendered.env[name] ??= "";
  for (const { variable, file, settings } of homes) {
    const path = await put(`homes/${profile?.name}/${file}`, JSON.stringify(settings));
    rendered.env[variable] = path.slice(0, -file.length - 1);
  }
  return rendered;
}

function render(
  entry: AgentEntry,
  profile: Profile | undefined,
  { key, model = profile?.model }: Pick<Values, "key" | "model">,
  inherited: Environment,
): Rendered & { homes: NonNullable<ProfilePart["home"]>[]; removed: string[] } {
  const env: Environment = { ...inherited, VIBE_PROFILE: profile?.name ?? DIRECT };
  if (!profile) return { env, args: [], terminalArgs: [], modelToChoose: model, homes: [], removed: [] };
  const templates = partsFor(entry, profile, model);
  const parts = templates.map((part) => fill(part, { base_url: profile.base_url, key, model }));
  const variables = parts.flatMap((part) => Object.entries(part.env ?? {}));
  for (const [name, value] of variables) {
    if (value === null) delete env[name];
    else env[name] = typeof value === "string" ? value : JSON.stringify(merge(parseJson(env[name] ?? ""), value));
  }
  return {
    env,
    homes: parts.flatMap(({ home }) => home ?? []),
    removed: variables.flatMap(([name, value]) => (value === null ? name : [])),
    args: parts.flatMap(({ args }) => args ?? []),
    terminalArgs: parts.flatMap(({ terminal_args }) => terminal_args ?? []),
    modelToChoose: fieldsIn(templates.map(({ terminal_args: _, ...hosted }) => hosted)).has("model")
      ? undefined
      : model,
  };
}

/** The parts that apply. Refuses a profile that would be ignored in part, since requests would then go elsewhere. */
export function partsFor(entry: AgentEntry, profile: Profile, model = profile.model): ProfilePart[] {
  const refuse = (problem: string): VibeError =>
    new VibeError("invalid_input", `${entry.name} can't use the profile "${profile.name}": ${problem}`);
  if (profile.agent && profile.agent !== entry.id) throw refuse(`it is for ${profile.agent}. Choose another profile.`);

  const given = { base_url: profile.base_url, key: profile.key, model };
  const lacking = (part: ProfilePart): Field[] => [...fieldsIn(part)].filter((field) => !given[field]);
  const own = Object.entries(profile.env ?? {}).map(([name, value]) => ({ env: { [name]: value } }));
  const all: ProfilePart[] = [...(entry.profile ?? PLAIN_PARTS), ...own];
  const parts = all.filter((part) => lacking(part).length === 0);
  if (fieldsIn(parts.map(({ env: _, ...exposed }) => exposed)).has("key")) {
    throw refuse("its entry in agents.json puts the key in an argument or a file. Put it in a variable.");
  }
  for (const field of ["base_url", "key"] as const) {
    if (!given[field] || fieldsIn(parts).has(field)) continue;
    const wanted = all.find((part) => fieldsIn(part).has(field));
    const needs = wanted && lacking(wanted).map((other) => LABELS[other]);
    throw refuse(
      needs
        ? `with a ${LABELS[field]} it also needs a ${needs.join(" and a ")}. Add that to the profile.`
        : `Vibe doesn't know how it takes a ${LABELS[field]}. Add a variable to the profile, as NAME=\${${field}}.`,
    );
  }
  return parts;
}

function fieldsIn(template: unknown): Set<Field> {
  return new Set([...JSON.stringify(template).matchAll(PLACEHOLDER)].map(([, field]) => field as Field));
}

/** In one pass, so that a value that looks like a placeholder stays as it is. */
function fill(part: ProfilePart, values: Values): ProfilePart {
  const escaped = (field: Field): string => JSON.stringify(values[field] ?? "").slice(1, -1);
  return JSON.parse(JSON.stringify(part).replace(PLACEHOLDER, (_all, field: Field) => escaped(field))) as ProfilePart;
}

function merge(earlier: unknown, later: unknown): unknown {
  if (!isObject(earlier) || !isObject(later)) return later;
  const merged = Object.entries(later).map(([name, value]) => [name, merge(earlier[name], value)]);
  return { ...earlier, ...Object.fromEntries(merged) };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The file there has the profile's settings, on top of a new copy of the user's own unless it is `fresh`. */
function makeHome(
  { variable, file, settings, fresh }: NonNullable<ProfilePart["home"]>,
  env: Environment,
  home: string,
): string {
  const own: unknown = fresh ? {} : parse(readConfigText(join(env[variable] ?? homeOf(env), file)));
  ensureFile(join(home, file), `${JSON.stringify(merge(own, settings), null, 2)}\n`);
  return home;
}
