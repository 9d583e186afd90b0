import type { EventOf, EventType } from "../events.ts";
import { describeTried } from "../evidence.ts";
import { devUrlOf } from "../services.ts";
import type { Controls } from "../settings.ts";
import { describePause } from "../status.ts";
import type { ApprovalKind, Memory } from "../values.ts";
import { describeKept, keptNames } from "../warnings.ts";
import { commandInBrief, firstLine, formatMoment, listNames, shortCommit, withoutTerminalCodes } from "../wording.ts";
import { forgeNotes } from "./forge-notes.ts";
import { orderNotes } from "./order-notes.ts";
import type { NoteRow } from "./rows.ts";
import { runnerNotes } from "./runner-notes.ts";
import { from } from "./source.ts";
import { takeBackNotes } from "./take-back-notes.ts";

export type Note = Omit<NoteRow, "type">;

/** All that a note knows beside its event. */
export interface Setting {
  /** The interface that shows the timeline, as an event's `by` names it. What was done there is not said to be. */
  viewer: string;
  /** Whether the run's worktree is being removed for good. */
  isEnding: boolean;
}

const MEMORY_NOTES: Record<Memory, string | null> = {
  fresh: null,
  resumed: "The agent resumed its conversation, and remembers this run",
  briefed: "The agent began a new conversation, and was briefed from the run's log",
  forked: null,
};

const ORIGIN_NOTES: Record<Memory, (origin: string) => string> = {
  fresh: (origin) => `The agent knows nothing of ${origin}`,
  resumed: (origin) => `The agent resumed the conversation of ${origin}`,
  forked: (origin) => `The agent forked the conversation of ${origin}, and remembers it`,
  briefed: (origin) => `The agent began a new conversation, and was briefed on ${origin}`,
};

const CHECKPOINT_CAUSES = {
  outside: "edits made outside the agent",
  checks: "what a check changed",
  hook: "what a commit hook changed",
  terminal: "the edits made in your terminal",
};

const DECISIONS: Partial<Record<ApprovalKind, [yes: string, no: string]>> = {
  permission: ["allowed", "denied"],
  question: ["answered", "skipped"],
  trust: ["allowed", "refused"],
};

export type Notes = { [Type in EventType]: ((event: EventOf<Type>, setting: Setting) => Note | undefined) | null };

/** Every type of event is here, so that a new one is given its words or is left out on purpose. */
const NOTES: Notes = {
  ...takeBackNotes,
  ...forgeNotes,
  ...orderNotes,
  ...runnerNotes,
  agent_started: ({ reviewer, memory, from_run, from_session }) => {
    const origin = from_run ?? (from_session && "your own session");
    const known = origin ? ORIGIN_NOTES[memory]?.(origin) : MEMORY_NOTES[memory];
    const text = reviewer ? "A reviewer began to read the change" : known;
    return text ? { icon: "agent", text } : undefined;
  },
  turn_finished: ({ stopped }) =>
    stopped ? { icon: "stopped", text: "The turn was stopped for your message" } : undefined,
  carried_on: ({ to }) => ({ icon: "agent", text: `The conversation is carried on in ${to}` }),
  changes_taken: ({ files }) =>
    files.length > 0
      ? { icon: "commit", text: `Began with your uncommitted edits to ${listNames(files, 3)}` }
      : undefined,
  settings_changed: (change, setting) => ({
    icon: "passed",
    text: `${describeControls(change)}${from(change.by, setting)}`,
  }),
  context_compacted: () => ({
    icon: "agent",
    text: "The agent compacted its context, and keeps a summary of what came before",
  }),
  session_lost: ({ reason }) => warning("The agent could not reopen its conversation", reason),
  worktree_ready: ({ copied }) =>
    copied.length > 0 ? { icon: "passed", text: `Copied ${listNames(copied)}` } : undefined,
  worktree_lost: () => warning("The worktree was gone, so it is rebuilt from the branch"),
  committed: ({ cause, files }) =>
    cause === "agent" || cause === "branch"
      ? undefined
      : { icon: "commit", text: `Saved ${CHECKPOINT_CAUSES[cause] ?? "changes"}: ${listNames(files, 3)}` },
  files_left_out: ({ files, reason }) => warning(`Not in the change: ${listNames(files)}`, reason),
  files_kept: (kept, { isEnding }) => ({
    icon: "commit",
    text: `Kept outside git: ${keptNames(kept)}`,
    detail: describeKept(kept),
    isStanding: isEnding,
  }),
  caution_raised: ({ text }) => ({ icon: "warning", ...inBrief(text) }),
  terminal_opened: () => ({ icon: "terminal", text: "The run passed to your terminal" }),
  terminal_closed: () => ({ icon: "terminal", text: "The run came back from your terminal" }),
  document_written: ({ kind, by }) => ({
    icon: "passed",
    text: `The ${kind} was ${by === "agent" ? "written" : "edited by you"}`,
  }),
  edits_set_aside: ({ files, ref }) =>
    warning(
      `Set aside edits to ${listNames(files, 3)}`,
      `The agent may only read in this phase, so its edits to ${listNames(files)} were undone. To see them: git show ${ref}`,
    ),
  budget_changed: ({ by }, setting) => ({ icon: "passed", text: `The budget was changed${from(by, setting)}` }),
  base_merged: () => ({ icon: "merge", text: "The base branch had moved, and merged in cleanly" }),
  conflicts_found({ own, pushed, files }) {
    const cause = own ? "A git command in the worktree left" : "The base branch";
    return warning(`${pushed ? "What was pushed to the branch" : cause} conflicts in ${listNames(files)}`);
  },
  merged: ({ base, commit }) => standing("merge", `Landed on ${base} as ${shortCommit(commit)}`),
  rewound: ({ turn }) => ({
    icon: "commit",
    text: `The files went back to ${turn > 0 ? `the end of turn ${turn}` : "the start of the run"}`,
  }),
  reverted: ({ base, commit }) => standing("commit", `Undone on ${base} by ${shortCommit(commit)}`),
  restored: () => standing("commit", "Brought back"),
  service_started: ({ kind, port }) =>
    kind === "dev" ? { icon: "terminal", text: `Started the dev server at ${devUrlOf(port)}` } : undefined,
  service_ended: ({ kind, reason, failed }) =>
    kind === "dev" ? { icon: failed ? "warning" : "stopped", text: `The dev server ${reason}` } : undefined,
  processes_stopped: ({ commands }) => ({
    icon: "stopped",
    text: `Stopped what the agent left running: ${listNames(
      commands.map((command) => commandInBrief(command)),
      3,
    )}`,
    detail: `${commands.join("\n")}\n\nOnly a dev server that Vibe starts lives through turns and gates.`,
  }),
  checks_requested: ({ setup, by }, setting) =>
    by === "vibe"
      ? undefined
      : {
          icon: "passed",
          text: `You asked for the ${setup ? "setup and the " : ""}checks again${from(by, setting)}`,
        },
  checks_waived: ({ commands, approved, by, comment }, setting) =>
    warning(
      `You chose${from(by, setting)} to ${approved ? "merge" : "go on"} despite ${listNames(commands.map((command) => commandInBrief(command)))}`,
      comment ?? undefined,
    ),
  base_checked: ({ command, passed }) =>
    passed ? undefined : warning(`${commandInBrief(command)} also fails on the base, without this change`),
  tests_tried(result) {
    const { tone, text } = describeTried(result);
    return { icon: tone === "good" ? "passed" : "warning", text };
  },
  notice: ({ message }) => warning(message),
  run_queued: ({ agent, agent_name = agent, model, profile, reason }) => {
    const choice = [agent_name, model, profile && `profile ${profile}`].filter(Boolean).join(" · ");
    return agent ? { icon: "agent", text: reason ? `${choice} takes over` : `Switched to ${choice}` } : undefined;
  },
  paused: ({ code, name, reason, resumes_at }) => {
    if (code === "in_terminal" || code === "pull_request" || code === "subtasks") return undefined;
    if (code === "runner_full") return standing("stopped", "Waits for room", withoutTerminalCodes(reason));
    if (resumes_at && describePause(code))
      return standing(
        "stopped",
        `Waits, and ${code === "scheduled" ? "starts" : "resumes"} ${formatMoment(Date.parse(resumes_at))}`,
        withoutTerminalCodes(reason),
      );
    if (code === "after" || code === "stacked") return standing("stopped", reason);
    const why = name ?? describePause(code);
    return standing("stopped", why ? `Paused: ${why}` : "Paused", withoutTerminalCodes(reason));
  },
  interrupted: ({ reason }) => standing("failed", "Interrupted", reason),
  run_finished: ({ status, outcome, error, by }, setting) => {
    if (status === "failed")
      return { icon: "failed", ...inBrief(`Failed: ${withoutTerminalCodes(error?.message ?? "")}`), isStanding: true };
    if (status === "cancelled") return standing("stopped", `Cancelled${from(by, setting)}`);
    if (outcome === "unchanged") return standing("stopped", "Nothing to change");
    return outcome === "discarded" ? standing("stopped", `Discarded${from(by, setting)}`) : undefined;
  },
  unreadable: ({ file }) => warning(`An event is missing here: ${file} has a damaged line`),

  // These make rows of other types.
  run_created: null,
  draft_edited: null,
  message_queued: null,
  message_edited: null,
  message_withdrawn: null,
  message_hurried: null,
  message_steered: null,
  turn_started: null,
  agent_text: null,
  agent_image: null,
  agent_thought: null,
  tool_called: null,
  tool_updated: null,
  tool_returned: null,
  setup_started: null,
  setup_finished: null,
  teardown_started: null,
  teardown_finished: null,
  trial_started: null,
  trial_finished: null,
  validation_started: null,
  validation_finished: null,
  approval_requested: null,
  approval_resolved: null,
  review_finished: null,

  // These show in the run's state, or in the event that they lead to.
  run_started: null,
  phase_started: null,
  phase_finished: null,
  agent_plan: null,
  usage_reported: null,
  options_reported: null,
  context_reported: null,
  limit_reported: null,
  agent_idled: null,
  agent_stopped: null,
  worktree_removed: null,
  commit_message_proposed: null,
  checks_passed: null,
  checks_excused: null,
  evidence_gathered: null,
  dev_probed: null,
  landing_started: null,
  landing_abandoned: null,
  work_kept: null,
  rewind_started: null,
  rewind_abandoned: null,
  revert_started: null,
  revert_abandoned: null,
  pruned: null,
  recovering: null,
};

/** Undefined for an event that has no note, which includes those of a newer Vibe. */
export function noteOf<Type extends EventType>(type: Type, event: EventOf<Type>, setting: Setting): Note | undefined {
  const word: Notes[Type] | null = Object.hasOwn(NOTES, type) ? NOTES[type] : null;
  return word?.(event, setting);
}

/** `allowed by you, from the tray`. */
export function describeDecision(answer: EventOf<"approval_resolved">, setting: Setting): string {
  const { kind, approved, by, withdrawn, comment } = answer;
  if (withdrawn) return `withdrawn${comment ? `: ${firstLine(comment, 200)}` : ""}`;
  const [yes, no] = DECISIONS[kind] ?? ["approved", "sent back"];
  const source = from(by, setting);
  return `${approved ? yes : no} by you${source && `,${source}`}`;
}

function describeControls({ model, effort, options = {}, permissions, checks, setup }: Controls): string {
  const listed = (commands?: string[]): string | undefined =>
    commands && (commands.map((command) => `"${commandInBrief(command)}"`).join(" and ") || "none");
  const all = { model, effort, ...options, permissions, checks: listed(checks), setup: listed(setup) };
  const changes = Object.entries(all).filter(([, value]) => value !== undefined);
  return `Set ${changes.map(([name, value]) => `${name} to ${value ?? "the default"}`).join(", ") || "the options to their defaults"}`;
}

function warning(text: string, detail?: string): Note {
  return { icon: "warning", text, detail };
}

function standing(icon: Note["icon"], text: string, detail?: string): Note {
  return { icon, text, detail, isStanding: true };
}

/** The first line, and as the detail whatever that leaves out. */
function inBrief(whole: string): Pick<Note, "text" | "detail"> {
  const text = firstLine(whole, 200);
  const rest = whole.trim().startsWith(text) ? whole.trim().slice(text.length).trim() : whole;
  return { text, detail: rest || undefined };
}
