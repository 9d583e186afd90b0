import { z } from "zod";
import { decides, READS, WRITES, type Access } from "./access.ts";
import { AgentInfo, agentOperations, Diagnosis } from "./agents.ts";
import { checkOperations } from "./check-operations.ts";
import { deviceOperations } from "./devices.ts";
import { Envelope } from "./events.ts";
import { fileOperations } from "./file-operations.ts";
import { forgeOperations } from "./forge-operations.ts";
import { ForgeKind } from "./forge.ts";
import { historyOperations } from "./history.ts";
import { inboxOperations } from "./inbox.ts";
import { integrationOperations } from "./integration.ts";
import { LIMITS } from "./limits.ts";
import { OwnSession, SlashCommand } from "./offers.ts";
import { Answers } from "./questions.ts";
import { Run } from "./run.ts";
import { RunnerInfo, runnerOperations } from "./runner-operations.ts";
import { sandboxOperations } from "./sandbox.ts";
import { scheduleOperations } from "./schedules.ts";
import { serviceOperations } from "./service-operations.ts";
import { Budget, ConfigScope, CONFIG_ONLY, Controls, ProjectConfig, Settings, UserConfig } from "./settings.ts";
import { terminalOperations } from "./terminal-operations.ts";
import { CallId, Commit, ImageType, RunId, RunRef } from "./values.ts";

export { AgentInfo };

const Text = z.string().max(LIMITS.promptChars, "The text is over 1,000,000 characters. Put the rest in a file.");
const EMPTY = "The prompt is empty. Say what the agent should do.";
const Prompt = Text.refine((text) => text.trim() !== "", EMPTY);

type Words = Partial<Record<"prompt" | "text" | "issue" | "pr", string> & Record<"images" | "comments", unknown[]>>;

/** Images, line comments, an issue or a pull request are a message without any other words. */
function saysSomething({ prompt, text, images, comments, issue, pr }: Words): boolean {
  return Boolean((prompt ?? text)?.trim() || images?.length || comments?.length || issue || pr);
}

export const NewImage = z.object({
  mime: ImageType,
  base64: z
    .string()
    .max(Math.ceil(LIMITS.imageBytes / 3) * 4, "An image is over 5 MiB. Crop it or scale it down.")
    .pipe(z.base64()),
});
export type NewImage = z.infer<typeof NewImage>;

const Images = z.array(NewImage).max(LIMITS.images, "A message can have 10 images at most.");

/** What a task sets for itself. Config and defaults supply the rest. */
export const Overrides = Settings.omit({ ...CONFIG_ONLY, schedule: true }).partial();
export type Overrides = z.infer<typeof Overrides>;

const NewTask = Overrides.extend({ prompt: Text, images: Images.optional() });

/** One side of a race. */
export const Entrant = Overrides.pick({
  agent: true,
  profile: true,
  model: true,
  effort: true,
  options: true,
}).strict();
export type Entrant = z.infer<typeof Entrant>;

/** A run would not merge cleanly with its base, or with another open run. `other` is that branch or that run's id. */
export const Conflict = z.object({
  run: RunId,
  with: z.enum(["base", "run"]),
  other: z.string(),
  files: z.array(z.string()),
});
export type Conflict = z.infer<typeof Conflict>;

export const LineComment = z.object({
  path: z.string().max(LIMITS.entryChars),
  line: z.int().min(1),
  /** `old` for a line that the change removes. */
  side: z.enum(["old", "new"]),
  code: z.string().max(LIMITS.entryChars),
  text: Prompt,
});
export type LineComment = z.infer<typeof LineComment>;

const Comments = z.array(LineComment).max(500);

export const ChangedFile = z.object({
  path: z.string(),
  old_path: z.string().optional(),
  status: z.enum(["added", "modified", "deleted", "renamed"]),
  additions: z.int(),
  deletions: z.int(),
  binary: z.boolean(),
  /** The id of the file's new content: it changes when, and only when, the content does. */
  blob: z.string(),
  /** git's mode on each side, such as `100755`, or `120000` for a link. It is `000000` on a side that lacks the file. */
  old_mode: z.string(),
  mode: z.string(),
  /** Set for a lockfile, a minified file, or one that the project's checkout marks as `linguist-generated`. */
  generated: z.boolean().optional(),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

/** `from` and `to` are git's ids for the two sides. Both are null for a run that hasn't started. */
export const Diff = z.object({ from: Commit.nullable(), to: Commit.nullable(), files: z.array(ChangedFile) });
export type Diff = z.infer<typeof Diff>;

export const TraceEntry = z.object({
  call: CallId,
  at: z.string(),
  source: z.enum(["tool", "check", "setup", "teardown", "trial"]),
  title: z.string(),
  /** Null until the call ends. */
  is_error: z.boolean().nullable(),
  /** The error is no bad news: these are the change's tests, tried without the change. */
  is_expected: z.boolean().optional(),
  duration_ms: z.number().nullable(),
  output_file: z.string().nullable(),
});
export type TraceEntry = z.infer<typeof TraceEntry>;

/** Something that the user has, and that a run would lack. It holds for runs from `base`, or for all if that is null. */
export const StartNotice = z.object({
  base: z.string().nullable(),
  message: z.string(),
  /** Set on the notice of uncommitted edits, which `with_changes` would bring. */
  uncommitted: z.int().optional(),
});
export type StartNotice = z.infer<typeof StartNotice>;

export const ProjectInfo = z.object({
  root: z.string(),
  name: z.string(),
  /** The branch checked out in the project, or null if HEAD is detached. */
  branch: z.string().nullable(),
  branches: z.array(z.string()),
  /** The latest of the remotes' branches that have no local one, such as `origin/release`. Each can be a base too. */
  remote_branches: z.array(z.string()),
  agents: z.array(AgentInfo),
  runners: z.array(RunnerInfo),
  /** What a new task gets unless it says otherwise. `agent` and `base` are missing if there is no default. */
  defaults: Settings.partial({ agent: true, base: true }),
  /** The command that starts a run's dev server, if the config has one. */
  dev: z.string().nullable(),
  /** The repository that issues come from and pull requests go to. Null if no remote is on a forge that Vibe knows. */
  forge: z.object({ kind: ForgeKind, repository: z.string() }).nullable(),
  /** What is wrong with the config or the repository, each with its remedy. */
  problems: z.array(z.string()),
  /** What to know before starting a task. None of it stops one. */
  notices: z.array(StartNotice),
});
export type ProjectInfo = z.infer<typeof ProjectInfo>;

export const Configuration = z.object({
  /** `values` is empty and `problem` is set for a file that doesn't parse. */
  project: z.object({ file: z.string(), values: ProjectConfig, problem: z.string().nullable() }),
  user: z.object({ file: z.string(), values: UserConfig, problem: z.string().nullable() }),
  /** Commands that the user always allows in this project. */
  allowed_commands: z.array(z.string()),
  allowed_prefixes: z.array(z.string()),
});
export type Configuration = z.infer<typeof Configuration>;

export const Proposal = Settings.pick({ checks: true, setup: true, copy: true, tests: true }).extend({
  dev: z.string().optional(),
});
export type Proposal = z.infer<typeof Proposal>;

const nothing = z.strictObject({});
const target = z.strictObject({ run: RunRef });
const decision = target.extend({ approval: z.string().min(1).max(64) });
const queued = target.extend({ message: z.string().min(1).max(64) });
const range = target.extend({ since: z.enum(["base", "review", "push"]).default("base") });

const ANSWERS = decides("answer approvals");
const SETS_TASK = decides(
  "choose a run's gates, permissions, options or runner, how it lands or whose comments it reads",
  ({ gates, permissions, options, runner, land, all_comments, entrants }) =>
    !!(gates ?? permissions ?? options ?? runner ?? land ?? all_comments) ||
    [entrants].flat().some((entrant) => Object(entrant).options),
);

interface Operation {
  summary: string;
  access: Access;
  input: z.ZodType;
  output: z.ZodType;
}

/**
 * Everything that an interface can ask of a project. Each transport is derived from this table, so a new operation is
 * a row here and a handler in `engine/host/handlers.ts`.
 */
export const operations = {
  list: { summary: "Every run, oldest first", access: READS, input: nothing, output: z.array(Run) },
  show: { summary: "One run", access: READS, input: target, output: Run },
  create: {
    summary: "Create a run and start it, or keep it as a draft",
    access: SETS_TASK,
    input: NewTask.extend({ draft: z.boolean().default(false) })
      .strict()
      .refine(saysSomething, EMPTY),
    output: Run,
  },
  ask: {
    summary: "Ask an agent about the code as it is now. It changes nothing, and the run ends as answered",
    access: SETS_TASK,
    input: NewTask.pick({
      prompt: true,
      images: true,
      agent: true,
      profile: true,
      model: true,
      effort: true,
      options: true,
      permissions: true,
      base: true,
      from: true,
      session: true,
      issue: true,
      pr: true,
      all_comments: true,
      folder: true,
      budget: true,
      runner: true,
    })
      .strict()
      .refine(saysSomething, EMPTY),
    output: Run,
  },
  race: {
    summary: "Create one task with a run for each entrant. Each has the merge gate",
    access: SETS_TASK,
    input: NewTask.extend({
      entrants: z
        .array(Entrant)
        .min(2, "A race needs two entrants.")
        .max(LIMITS.raceEntrants, "A race can have 8 entrants at most."),
      draft: z.boolean().default(false),
    })
      .strict()
      .refine(saysSomething, EMPTY),
    output: z.array(Run),
  },
  edit: {
    summary: "Replace a draft's prompt and settings",
    access: SETS_TASK,
    input: target
      .extend({
        ...NewTask.shape,
        /** The draft's `seq` when the caller read it. If the draft has changed since, nothing is saved. */
        seq: z.int().optional(),
      })
      .refine(saysSomething, EMPTY),
    output: Run,
  },
  start: { summary: "Start a draft", access: WRITES, input: target, output: Run },
  resume: {
    summary: "Carry on a stopped run, with another agent, profile or model if one is named",
    access: WRITES,
    input: target.extend(Settings.pick({ agent: true, profile: true, model: true }).partial().shape),
    output: Run,
  },
  watcher: {
    summary: "Whether a Vibe process watches the project, so that its waiting runs go on by themselves",
    access: READS,
    input: z.object({}),
    output: z.object({ is_watched: z.boolean() }),
  },
  resumeAll: {
    summary: "Carry on every run that is interrupted. `refused` says why any can't",
    access: WRITES,
    input: z.object({}),
    output: z.object({ runs: z.array(Run), refused: z.array(z.string()) }),
  },
  cancel: {
    summary: "Stop a run and keep its work. `force` kills the Vibe process that has it, if that doesn't answer",
    access: WRITES,
    input: target.extend({ force: z.boolean().default(false) }),
    output: Run,
  },
  approve: {
    summary:
      "Say yes. `always` also allows this exact command in this project from now on, and in runs that wait on it",
    access: ANSWERS,
    input: decision
      .partial({ approval: true })
      .extend({
        /** In place of `approval`: lands a stopped run whose checks fail, as `waive` and a yes at its gate would. */
        despite_checks: z.boolean().optional(),
        /** With `despite_checks`, the run's `head` as the caller saw it. If it has moved, nothing is approved. */
        commit: Commit.optional(),
        comment: Text.optional(),
        always: z.boolean().default(false),
        /** As `always`, for every command that begins with these words and has no chain, redirection or substitution. */
        prefix: z.string().trim().min(1).max(LIMITS.entryChars).optional(),
        /** At a spec or plan gate, approves this text in place of the agent's. */
        text: Text.refine(
          (text) => text.trim() !== "",
          "The text is empty. Write it, or reject it instead.",
        ).optional(),
        /** For this approval alone. An empty one leaves the message that the gate shows. */
        commit_message: z.string().trim().max(LIMITS.entryChars).optional(),
        /** Merges into the local base a run whose `land` is `pull_request`. */
        merge_here: z.boolean().optional(),
      })
      .refine(({ approval, despite_checks }) => approval ?? despite_checks, "Name the approval that this answers."),
    output: Run,
  },
  reject: {
    summary: "Say no. The reason and the line comments go to the agent",
    access: ANSWERS,
    input: decision.extend({ reason: Text.optional(), comments: Comments.default([]) }),
    output: Run,
  },
  answer: {
    summary: "Answer an agent's question, with one answer for each of its fields. `reject` skips it",
    access: ANSWERS,
    input: decision.extend({
      answers: Answers.refine(
        (answers) => new Blob(answers.flat()).size <= LIMITS.questionBytes,
        "The answers are over 16 KiB. Put the rest in a follow-up.",
      ),
    }),
    output: Run,
  },
  send: {
    summary: "Queue a follow-up for the agent, with any line comments, and resume the run if it is stopped",
    access: WRITES,
    input: target
      .extend({
        text: Text,
        images: Images.optional(),
        comments: Comments.optional(),
        /** Reaches the agent inside its turn where it offers that, and otherwise stops the turn and starts the next. */
        now: z.boolean().optional(),
      })
      .refine(saysSomething, EMPTY),
    output: Run,
  },
  editMessage: {
    summary: "Replace the text of a queued message",
    access: WRITES,
    input: queued.extend({ text: Prompt }),
    output: Run,
  },
  withdrawMessage: { summary: "Take a message out of the queue", access: WRITES, input: queued, output: Run },
  hurryMessage: { summary: "Send a queued message now", access: WRITES, input: queued, output: Run },
  stop: {
    summary:
      "Stop the agent's turn and pause the run. The agent keeps its conversation, and isn't told to finish the turn",
    access: WRITES,
    input: target,
    output: Run,
  },
  set: {
    summary: "Change an open run's model, effort, other options, permissions, checks or setup",
    access: decides(
      "change a run's permissions, options, checks or setup",
      ({ permissions, options, checks, setup }) => !!(permissions ?? options ?? checks ?? setup),
    ),
    input: target.extend(Controls.shape),
    output: Run,
  },
  budget: {
    summary: "Change a run's budget, and resume the run if the budget had paused it. Null removes a limit",
    access: decides("change a budget"),
    input: target.extend({
      tokens: Budget.shape.tokens.nullable(),
      cost: Budget.shape.cost.nullable(),
      minutes: Budget.shape.minutes.nullable(),
    }),
    output: Run,
  },
  discard: {
    summary: "End a run without merging. Its work is kept under a git ref",
    access: WRITES,
    input: target,
    output: Run,
  },

  events: {
    summary: "Stored events after a seq, oldest first",
    access: READS,
    input: target.extend({ after: z.int().min(0).default(0), limit: z.int().min(1).max(10_000).default(1000) }),
    output: z.array(Envelope),
  },
  diff: {
    summary: "The files that a run changes, in all, since the last review, or since its last push",
    access: READS,
    input: range,
    output: Diff,
  },
  patch: {
    summary: "The whole diff, as the bytes of a patch that `git apply` takes",
    access: READS,
    input: range,
    output: z.object({ base64: z.string() }),
  },
  fileDiff: {
    summary: "One file of a diff, as unified hunks. `patch` is null past the size limit",
    access: READS,
    input: z.strictObject({ from: Commit, to: Commit, path: z.string().min(1), old_path: z.string().optional() }),
    output: z.object({ patch: z.string().nullable() }),
  },
  compare: {
    summary: "The runs of one task",
    access: READS,
    input: z.strictObject({ task: z.int().min(1) }),
    output: z.array(Run),
  },
  conflicts: {
    summary: "Where open runs, or one of them, would conflict with their base or with each other",
    access: READS,
    input: target.partial(),
    output: z.array(Conflict),
  },
  trace: {
    summary: "A run's tool calls, checks and setup commands",
    access: READS,
    input: target,
    output: z.array(TraceEntry),
  },
  output: {
    summary: "A page of a call's complete output. `next` is the following page's offset, or null at the end",
    access: READS,
    input: target.extend({
      call: CallId,
      offset: z.int().min(0).default(0),
      /** Gives only the last few lines, as of a command that is still running. */
      tail: z.boolean().optional(),
    }),
    output: z.object({ text: z.string(), next: z.int().nullable(), total_bytes: z.int() }),
  },
  attachment: {
    summary: "An image, or the whole of a value that an event's `<field>_file` names",
    access: READS,
    input: target.extend({ file: z.string().max(LIMITS.entryChars) }),
    output: z.object({ base64: z.string() }),
  },
  ...checkOperations,
  ...sandboxOperations,
  ...serviceOperations,
  ...fileOperations,
  ...historyOperations,
  ...forgeOperations,
  ...inboxOperations,
  ...scheduleOperations,
  ...runnerOperations,

  project: {
    summary: "The project, and what a new task can choose from",
    access: READS,
    input: nothing,
    output: ProjectInfo,
  },
  commands: {
    summary: "An agent's slash commands, as it last listed them in this project",
    access: READS,
    input: z.strictObject({ agent: Settings.shape.agent }),
    output: z.array(SlashCommand),
  },
  sessions: {
    summary: "Start each agent, or one, and list the sessions that its own CLI began in this project, newest first",
    access: WRITES,
    input: z.strictObject({ agent: Settings.shape.agent.optional(), profile: Settings.shape.profile }),
    output: z.object({ sessions: z.array(OwnSession), problems: z.array(z.string()) }),
  },
  configuration: {
    summary: "The project's and the user's config",
    access: READS,
    input: nothing,
    output: Configuration,
  },
  configure: {
    summary: "Set keys in a config file, keeping its comments. Null removes a key",
    access: decides("change the user's config", ({ scope }) => scope === "user"),
    input: z.strictObject({
      scope: ConfigScope,
      values: z.record(z.string(), z.unknown()),
      /** What the caller last read of some keys, with null for one that wasn't set. If one has changed, nothing is saved. */
      expected: z.record(z.string(), z.unknown()).optional(),
    }),
    output: Configuration,
  },
  disallow: {
    summary: "Stop always allowing a command, or a prefix",
    access: WRITES,
    input: z.strictObject({ command: z.string(), is_prefix: z.boolean().default(false) }),
    output: Configuration,
  },
  propose: {
    summary: "Checks, setup, files to copy, tests and a dev server that suit the project",
    access: READS,
    input: nothing,
    output: Proposal,
  },
  ...integrationOperations,
  ...deviceOperations,

  ...agentOperations,
  ...terminalOperations,
  doctor: {
    summary: "Check git, Node, the config, the project, each agent's handshake, the runners and the terminal",
    access: WRITES,
    input: nothing,
    output: z.array(Diagnosis),
  },
} as const satisfies Record<string, Operation>;

export type OperationName = keyof typeof operations;
/** What a caller passes. */
export type Input<Name extends OperationName> = z.input<(typeof operations)[Name]["input"]>;
/** What a handler gets: the input, checked and with its defaults. */
export type Parsed<Name extends OperationName> = z.output<(typeof operations)[Name]["input"]>;
export type Output<Name extends OperationName> = z.output<(typeof operations)[Name]["output"]>;

export function isOperationName(name: unknown): name is OperationName {
  return typeof name === "string" && Object.hasOwn(operations, name);
}
