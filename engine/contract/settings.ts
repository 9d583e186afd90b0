import { z } from "zod";
import { ForgeSite } from "./forge.ts";
import { LIMITS } from "./limits.ts";
import { RunnerName, RunnersConfig } from "./runners.ts";
import { SandboxConfig } from "./sandbox.ts";
import { RunRef } from "./values.ts";

export const Workflow = z.enum(["quick", "plan", "full", "ask", "split"]);
export type Workflow = z.infer<typeof Workflow>;

/** Those that make a change. */
export const TaskWorkflow = Workflow.exclude(["ask"], {
  error: ({ input }) =>
    input === "ask"
      ? "A question changes no code, so it can't be the default. Use quick, plan, full or split"
      : undefined,
});
export type TaskWorkflow = z.infer<typeof TaskWorkflow>;

export const Gate = z.enum(["spec", "plan", "merge"]);
export type Gate = z.infer<typeof Gate>;

export const Permissions = z.enum(["ask", "edits", "all"]);
export type Permissions = z.infer<typeof Permissions>;

export const Land = z.enum(["merge", "pull_request"]);
export type Land = z.infer<typeof Land>;

export const AtLimit = z.enum(["pause", "wait"]);
export type AtLimit = z.infer<typeof AtLimit>;

const Name = z.string().trim().min(1).max(255);
const Entries = z.array(z.string().trim().min(1).max(LIMITS.entryChars)).max(LIMITS.listEntries);
const OneOrMore = z.preprocess((value) => (typeof value === "string" ? [value] : value), Entries);

/** Limits over all of a run's resumes. `cost` is in the currency that the agent reports. */
export const Budget = z.strictObject({
  tokens: z.int().positive().optional(),
  cost: z.number().positive().optional(),
  minutes: z.number().positive().max(525_600).optional(),
});
export type Budget = z.infer<typeof Budget>;

const Instruction = z.string().max(LIMITS.entryChars).optional();

/** How a run is to be done. Recorded when it is created, so neither an agent nor a later edit of config changes it. */
export const Settings = z.object({
  agent: Name,
  /** Without one, the agent uses its own login. */
  profile: Name.optional(),
  model: Name.optional(),
  effort: Name.optional(),
  /** The agent's other options, by their ids. */
  options: z.record(Name, Name).optional(),
  workflow: Workflow,
  /** A branch. A new task may name an open run instead, and is then stacked on it. */
  base: Name,
  /** The run that it is stacked on. Only `base` sets it, but a draft keeps it. */
  stacked_on: RunRef.optional(),
  /** The run whose conversation this one carries on. */
  from: RunRef.optional(),
  /** Or the id of a session that was begun in the agent's own CLI. */
  session: Name.optional(),
  /** Whether the run begins with the checkout's uncommitted edits. */
  with_changes: z.boolean().optional(),
  /** The issue that it resolves, or the pull request that it works on: a number or an address. A run has the address. */
  issue: z.string().trim().min(1).max(LIMITS.entryChars).optional(),
  pr: z.string().trim().min(1).max(LIMITS.entryChars).optional(),
  /** Whether the agent also gets the comments there by people who may not write to the repository. */
  all_comments: z.boolean().optional(),
  /** What a yes at the merge gate does. A pull request is then followed. By default it merges. */
  land: Land.optional(),
  /** Whether a fix for CI is pushed without the merge gate. */
  push_ci_fixes: z.boolean().optional(),
  /** The runs that must land before it begins. */
  after: z.array(RunRef).max(LIMITS.listEntries).optional(),
  /** When it begins: a time such as "tomorrow 02:00" or "in 3 hours", in the host's zone. A run has it in UTC. */
  at: Name.optional(),
  /** Whether it goes on by itself once a usage limit has passed. By default it pauses for a person. */
  at_limit: AtLimit.optional(),
  /** The agents or profiles that take over at a usage limit, in order. */
  fallback: z.array(Name).max(LIMITS.listEntries).optional(),
  /** Where its programs run: `local`, `sandbox`, or a name from `runners`. */
  runner: RunnerName.optional(),
  gates: z.array(Gate),
  permissions: Permissions,
  checks: Entries,
  setup: Entries,
  copy: Entries,
  /** Commands that run before the worktree is removed. */
  teardown: Entries.optional(),
  /** Globs for the project's test files. */
  tests: Entries.optional(),
  /** Runs `setup` and `checks`. In config it is bash by default. A run that has none uses `/bin/sh`, or `cmd.exe`. */
  shell: z.string().trim().min(1).max(LIMITS.entryChars).optional(),
  /** The folder that the task was given in, from the top of the project. The agent is told. */
  folder: z.string().min(1).max(LIMITS.entryChars).optional(),
  /** Whether the agent is asked to end its reply with a commit message. In config it is true by default. */
  propose_message: z.boolean().optional(),
  /** The agent that reviews, if it is not the one that builds. */
  reviewer: Name.optional(),
  reviewer_profile: Name.optional(),
  reviewer_model: Name.optional(),
  budget: Budget.optional(),
  /** The schedule that started it, and for which of its times. Only Vibe sets it. */
  schedule: z.object({ id: z.string(), due: z.string() }).optional(),
  /** The ACP session that it was begun in. Such a run always has the merge gate. */
  editor_session: z.uuid().optional(),
  /** Added to the prompt of a phase. */
  instructions: z
    .strictObject({ spec: Instruction, plan: Instruction, build: Instruction, review: Instruction })
    .optional(),
});
export type Settings = z.infer<typeof Settings>;

/** The settings that come from the config alone, and that no task can override. */
export const CONFIG_ONLY = {
  setup: true,
  copy: true,
  teardown: true,
  tests: true,
  instructions: true,
  push_ci_fixes: true,
} as const;

/** `.vibe/config.json`. It can come with a clone, so it can't loosen anything. */
export const ProjectConfig = Settings.omit({
  permissions: true,
  profile: true,
  reviewer_profile: true,
  model: true,
  effort: true,
  options: true,
  from: true,
  session: true,
  with_changes: true,
  folder: true,
  issue: true,
  pr: true,
  all_comments: true,
  schedule: true,
  editor_session: true,
  land: true,
  push_ci_fixes: true,
  after: true,
  stacked_on: true,
  at: true,
  at_limit: true,
  fallback: true,
  runner: true,
})
  .extend({
    workflow: TaskWorkflow,
    teardown: OneOrMore,
    tests: OneOrMore,
    /** It guards nothing, so it is read at each start of a dev server and not recorded with a run. */
    dev: z.string().trim().min(1).max(LIMITS.entryChars),
  })
  .partial()
  .strict();
export type ProjectConfig = z.infer<typeof ProjectConfig>;

/** `$VIBE_DATA_DIR/config.json`. */
export const UserConfig = ProjectConfig.extend({
  permissions: Permissions.optional(),
  profile: Name.optional(),
  reviewer_profile: Name.optional(),
  land: Land.optional(),
  push_ci_fixes: z.boolean().optional(),
  at_limit: AtLimit.optional(),
  fallback: OneOrMore.optional(),
  runner: RunnerName.optional(),
  runners: RunnersConfig.optional(),
  sandbox: SandboxConfig.optional(),
  forges: z.array(ForgeSite).max(LIMITS.listEntries).optional(),
  concurrency: z.int().min(1).max(256).optional(),
  terminal: z.string().trim().min(1).max(LIMITS.entryChars).optional(),
  editor: z.string().trim().min(1).max(LIMITS.entryChars).optional(),
  notify: z.string().trim().min(1).max(LIMITS.entryChars).optional(),
});
export type UserConfig = z.infer<typeof UserConfig>;

/** What a person can change of an open run. Null takes a choice back, and a list or `options` replaces them all. */
export const Controls = z.object({
  model: Name.nullable().optional(),
  effort: Name.nullable().optional(),
  options: Settings.shape.options,
  permissions: Permissions.optional(),
  checks: Entries.optional(),
  setup: Entries.optional(),
});
export type Controls = z.infer<typeof Controls>;

export const ConfigScope = z.enum(["project", "user"]);
export type ConfigScope = z.infer<typeof ConfigScope>;

export const DEFAULT_CONCURRENCY = 4;
export const DEFAULT_PERMISSIONS: Permissions = "edits";
