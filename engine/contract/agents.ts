import { z } from "zod";
import { decides, READS, WRITES } from "./access.ts";
import { LIMITS } from "./limits.ts";
import { Offer } from "./offers.ts";
import { Remedy } from "./problems.ts";
import type { Run } from "./run.ts";
import { Settings } from "./settings.ts";
import { Model } from "./values.ts";

/** Something that Vibe relies on, and that an agent is known not to do. */
export const Limitation = z.object({
  /** `never_asks`, `hides_errors`, `hides_rate_limits`, `no_tokens` or `untested`. More may come. */
  code: z.string(),
  message: z.string(),
});
export type Limitation = z.infer<typeof Limitation>;

/** The id of the agent whose turn it is, and so whose requests a person is answering. */
export function agentAtWork({ phase, agent, settings }: Run): string {
  return phase === "review" ? (settings.reviewer ?? agent) : agent;
}

export const AgentInfo = z.object({
  id: z.string(),
  name: z.string(),
  installed: z.boolean(),
  /** It follows a script, and is no model. */
  scripted: z.boolean(),
  /** What the agent offered when it last ran. */
  models: z.array(Model),
  /** Null until it has run. */
  options: Offer.shape.options.nullable(),
  limitations: z.array(Limitation),
});
export type AgentInfo = z.infer<typeof AgentInfo>;

export const AgentStatus = AgentInfo.extend({
  aliases: z.array(z.string()),
  /** The program that Vibe looks for. */
  command: z.string(),
  path: z.string().nullable(),
  /** `vibe` if Vibe installed it or ships it, and `path` if the user did. */
  source: z.enum(["path", "vibe"]).nullable(),
  /** The npm package that `installAgent` installs. Null for an agent that the user must install. */
  package: z.object({ name: z.string(), version: z.string() }).nullable(),
  /** Whether this host is installing it now. */
  installing: z.boolean(),
  /** Why this host's last install of it failed. */
  install_error: z.string().nullable(),
  has_terminal: z.boolean(),
  has_sign_in: z.boolean(),
  /** Whether the user added it, and so can remove it. */
  added: z.boolean(),
  /** Null until it has run. */
  offer: Offer.nullable(),
});
export type AgentStatus = z.infer<typeof AgentStatus>;

/** npm doesn't know the total beforehand, so there is no percentage. `step` rises with each report. */
export const InstallProgress = z.object({ step: z.int(), message: z.string() });
export type InstallProgress = z.infer<typeof InstallProgress>;

/** One result of `doctor`. */
export const Diagnosis = z.object({
  subject: z.string(),
  /** A `problem` stops runs from working. A `note` is about something optional. */
  verdict: z.enum(["ok", "note", "problem"]),
  /** What was found and, unless it is ok, what to do about it. It can hold an agent's text. */
  message: z.string(),
  remedy: Remedy.optional(),
});
export type Diagnosis = z.infer<typeof Diagnosis>;

/** The profile that changes nothing: the agent uses its own login. */
export const DIRECT = "direct";

const Line = z.string().trim().min(1).max(LIMITS.entryChars);
const VARIABLE_ADVICE = "Name a variable with letters, digits and underscores.";
const VariableName = z.string().regex(/^[A-Za-z_]\w{0,254}$/, VARIABLE_ADVICE);

export const ProfileName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][\w.-]{0,63}$/, "Name a profile with up to 64 letters, digits, dots and dashes.")
  .refine((name) => name !== DIRECT, `"${DIRECT}" is the agent's own login, and can't be changed. Use another name.`);

const fromEnv = z.strictObject({ source: z.literal("env"), name: VariableName });
const fromCommand = z.strictObject({ source: z.literal("command"), command: Line });
const stored = z.strictObject({ source: z.literal("stored") });

/** Where an agent's requests go, and as whom. It says where the key is, and never holds it. */
export const Profile = z.strictObject({
  name: ProfileName,
  /** The one agent that it is for. */
  agent: Settings.shape.agent.optional(),
  base_url: z
    .url({ protocol: /^https?$/, error: "Give the base URL in full, such as https://gateway.example.com/v1." })
    .max(LIMITS.entryChars)
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "Leave the password out of the base URL, and give it as the key.")
    .optional(),
  model: Settings.shape.model,
  env: z.record(VariableName, z.string().max(LIMITS.entryChars), VARIABLE_ADVICE).optional(),
  key: z.discriminatedUnion("source", [fromEnv, fromCommand, stored]).optional(),
});
export type Profile = z.infer<typeof Profile>;

const NOT_A_NAME =
  "That looks like a key, and not a variable's name. Have Vibe store the key, or name a variable that holds it.";

/** A name is words in one letter case. A key is a long jumble of letters and digits. */
export function looksLikeKey(name: string): boolean {
  const isJumble = (text: string, ...kinds: RegExp[]): boolean =>
    text.length >= 20 && kinds.every((kind) => kind.test(text));
  return isJumble(name, /[a-z]/, /[A-Z]/, /\d.*\D.*\d/) || name.split("_").some((word) => isJumble(word, /\d\D+\d/));
}

/** A stored key without a `value` keeps the one that the profile has. */
const NewKey = z.discriminatedUnion("source", [
  fromEnv.extend({ name: VariableName.refine((name) => !looksLikeKey(name), NOT_A_NAME) }),
  fromCommand,
  stored.extend({ value: Line.optional() }),
]);

const nothing = z.strictObject({});
const agent = z.strictObject({ agent: Settings.shape.agent });

/** The rows of the operations table that concern the user's machine, and so work without a project. */
export const agentOperations = {
  agents: {
    summary: "Every agent, and where it is installed",
    access: READS,
    input: nothing,
    output: z.array(AgentStatus),
  },
  installAgent: {
    summary: "Install an agent's pinned package, unless the agent is there already. It answers when that is done",
    access: WRITES,
    input: agent,
    output: AgentStatus,
  },
  installProgress: {
    summary: "Wait for a report on an install that is later than step `after`. Null once none is under way",
    access: READS,
    input: agent.extend({ after: z.int().min(0).default(0) }),
    output: InstallProgress.nullable(),
  },
  cancelInstall: {
    summary: "Stop an install, and remove what it has written",
    access: WRITES,
    input: agent,
    output: AgentStatus,
  },
  models: {
    summary: "Start an agent, and ask which models it offers",
    access: WRITES,
    input: agent.extend({ profile: Settings.shape.profile }),
    output: z.array(Model),
  },
  tryAgent: {
    summary: "Start an agent, and learn what it offers. Nothing is sent to a model",
    access: WRITES,
    input: agent.extend({ profile: Settings.shape.profile }),
    output: AgentStatus,
  },
  addAgent: {
    summary: "Try a command, and add it as an agent if it speaks ACP",
    access: decides("add an agent"),
    input: z.strictObject({
      name: Settings.shape.agent,
      /** The program and its arguments, as a list or as a line with quotes. No shell is involved. */
      command: z.union([Line, z.array(z.string().max(LIMITS.entryChars)).min(1).max(LIMITS.listEntries)]),
    }),
    output: AgentStatus,
  },
  removeAgent: {
    summary: "Remove an agent that was added",
    access: decides("remove an agent"),
    input: agent,
    output: z.array(AgentStatus),
  },
  signIn: {
    summary: "Sign in by one of an agent's own methods that needs no terminal. It answers when that is done",
    access: decides("sign in"),
    input: agent.extend({ method: Line }),
    output: AgentStatus,
  },
  profiles: {
    summary: `The user's profiles, without "${DIRECT}"`,
    access: READS,
    input: nothing,
    output: z.array(Profile),
  },
  saveProfile: {
    summary: "Add a profile, or replace the one of that name",
    access: WRITES,
    input: Profile.extend({ key: NewKey.optional() }),
    output: z.array(Profile),
  },
  useProfile: {
    summary: "Make a profile the default for new runs",
    access: WRITES,
    input: z.strictObject({ name: Settings.shape.profile.unwrap() }),
    output: z.object({ name: z.string() }),
  },
  removeProfile: {
    summary: "Remove a profile and its stored key",
    access: WRITES,
    input: z.strictObject({ name: ProfileName }),
    output: z.array(Profile),
  },
} as const;

export type AgentOperationName = keyof typeof agentOperations;
