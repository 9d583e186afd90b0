// What an agent says that it can do.
import { z } from "zod";
import type { Settings } from "./settings.ts";

/** A choice that a conversation offers, such as its effort. */
export const AgentOption = z.object({
  id: z.string(),
  name: z.string(),
  /** ACP's category. `thought_level` is the effort. */
  category: z.string().nullable(),
  current: z.string(),
  values: z.array(z.object({ value: z.string(), name: z.string() })),
});
export type AgentOption = z.infer<typeof AgentOption>;

export const SlashCommand = z.object({
  /** Without the slash. */
  name: z.string(),
  description: z.string(),
  /** What to type after it. */
  hint: z.string().optional(),
});
export type SlashCommand = z.infer<typeof SlashCommand>;

export const SignInMethod = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().optional(),
  /** Set if it is done in a terminal: what is added to the agent's own command. */
  terminal: z.object({ args: z.array(z.string()), env: z.record(z.string(), z.string()) }).optional(),
});
export type SignInMethod = z.infer<typeof SignInMethod>;

export const Features = z.object({
  /** It takes a message inside a turn. */
  steering: z.boolean(),
  /** It can reopen a conversation. */
  resume: z.boolean(),
  /** It can copy a conversation into another folder. */
  fork: z.boolean(),
  /** It lists its sessions. */
  sessions: z.boolean(),
  images: z.boolean(),
});
export type Features = z.infer<typeof Features>;

/** As of the last time that the agent ran. */
export const Offer = z.object({
  features: Features,
  sign_in: z.array(SignInMethod),
  /** Beside the model and the mode. */
  options: z.array(AgentOption),
  /** Those that it has in any project. */
  commands: z.array(SlashCommand),
});
export type Offer = z.infer<typeof Offer>;

/** A conversation that was begun in an agent's own CLI. */
export const OwnSession = z.object({
  agent: z.string(),
  id: z.string(),
  title: z.string().nullable(),
  folder: z.string(),
  updated_at: z.string().nullable(),
});
export type OwnSession = z.infer<typeof OwnSession>;

export const UsageLimit = z.object({
  status: z.enum(["fine", "near", "reached"]),
  /** The share that is used, from 0 to 1. */
  used: z.number().optional(),
  /** The span that it covers, in the agent's words, such as `five_hour`. */
  window: z.string().optional(),
  resets_at: z.string().optional(),
});
export type UsageLimit = z.infer<typeof UsageLimit>;

export function isEffort({ category }: AgentOption): boolean {
  return category === "thought_level";
}

/** People type a value or its name, in any letter case. */
export function valueIn({ values }: Pick<AgentOption, "values">, typed: string): string | undefined {
  const matches = (text: string): boolean => text.toLowerCase() === typed.toLowerCase();
  return (values.find(({ value }) => matches(value)) ?? values.find(({ name }) => matches(name)))?.value;
}

/** What a person has chosen for an option, if it is on offer. */
export function chosenValue(
  { effort, options }: Pick<Settings, "effort" | "options">,
  option: AgentOption,
): string | undefined {
  return valueIn(option, (isEffort(option) ? effort : undefined) ?? options?.[option.id] ?? "");
}

/** What an agent can do, and what Vibe does in place of what it can't. Each is a subject and a sentence. */
export function describeOffer({ features, options, commands }: Offer): [string, string][] {
  const list = (option: AgentOption): string => option.values.map(({ value }) => value).join(", ");
  const effort = options.find(isEffort);
  const briefed = "A new conversation is briefed from the log";
  return [
    [
      "Steering",
      features.steering
        ? "Takes a message inside its turn"
        : "Missing. The turn is stopped for a message that can't wait",
    ],
    ["Resuming", features.resume ? "Keeps its conversation" : `Missing. ${briefed}`],
    ["Carrying on", features.fork ? "Forks its conversation" : `No fork. ${briefed}, unless it can be resumed`],
    ["Own sessions", features.sessions ? "Lists them" : "Missing. It doesn't list them"],
    ["Images", features.images ? "Takes them" : "Missing. It is given their paths"],
    ["Effort", effort ? list(effort) : "Missing, at least for this model"],
    ...options
      .filter((option) => option !== effort)
      .map((option): [string, string] => [option.name, `${option.id}: ${list(option)}`]),
    ["Commands", commands.length > 0 ? commands.map(({ name }) => `/${name}`).join(" ") : "None"],
  ];
}
