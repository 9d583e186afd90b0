import type { EventOf, RunEvent } from "../../engine/contract/events.ts";
import type { Memory } from "../../engine/contract/values.ts";
import { describeKept, keptNames } from "../../engine/contract/warnings.ts";
import { firstLine, listNames, shortCommit, sourceName } from "../../engine/contract/wording.ts";

/** Something that Vibe did or saw, as one line of the timeline. */
export interface Note {
  icon: "agent" | "terminal" | "commit" | "merge" | "passed" | "stopped" | "warning" | "failed";
  text: string;
  /** What the line opens to. */
  detail?: string;
}

const MEMORY_NOTES: Record<Memory, string | null> = {
  fresh: null,
  resumed: "The agent resumed its conversation, and remembers this run",
  briefed: "The agent began a new conversation, and was briefed from this run's log",
};

const CHECKPOINT_CAUSES = {
  outside: "edits made outside the agent",
  checks: "what a check changed",
  hook: "what a commit hook changed",
  terminal: "the edits made in your terminal",
};

/** Undefined for an event that has no line of its own, which includes those of a newer Vibe. */
export function noteOf(event: RunEvent): Note | undefined {
  switch (event.type) {
    case "agent_started": {
      const text = event.reviewer ? "A reviewer began to read the change" : MEMORY_NOTES[event.memory];
      return text ? { icon: "agent", text } : undefined;
    }
    case "session_lost":
      return { icon: "warning", text: "The agent could not reopen its conversation", detail: event.reason };
    case "worktree_ready":
      return event.copied.length > 0 ? { icon: "passed", text: `Copied ${listNames(event.copied)}` } : undefined;
    case "worktree_lost":
      return { icon: "warning", text: "The worktree was gone, so it is rebuilt from the branch" };
    case "committed":
      if (event.cause === "agent") return undefined;
      return {
        icon: "commit",
        text: `Saved ${CHECKPOINT_CAUSES[event.cause] ?? "changes"}: ${listNames(event.files, 3)}`,
      };
    case "files_left_out":
      return { icon: "warning", text: `Not in the change: ${listNames(event.files)}`, detail: event.reason };
    case "files_kept":
      return { icon: "commit", text: `Kept outside git: ${keptNames(event)}`, detail: describeKept(event) };
    case "caution_raised":
      return {
        icon: "warning",
        text: firstLine(event.text, 200),
        detail: event.text.includes("\n") ? event.text : undefined,
      };
    case "terminal_opened":
      return { icon: "terminal", text: "The run passed to your terminal" };
    case "terminal_closed":
      return { icon: "terminal", text: "The run came back from your terminal" };
    case "document_written":
      return { icon: "passed", text: `The ${event.kind} was ${event.by === "agent" ? "written" : "edited by you"}` };
    case "edits_set_aside":
      return {
        icon: "warning",
        text: `Set aside edits to ${listNames(event.files, 3)}`,
        detail: `The agent may only read in this phase, so its edits to ${listNames(event.files)} were undone. To see them: git show ${event.ref}`,
      };
    case "budget_changed":
      return { icon: "passed", text: `The budget was changed${from(event.by)}` };
    case "base_merged":
      return { icon: "merge", text: "The base branch had moved, and merged in cleanly" };
    case "conflicts_found":
      return {
        icon: "warning",
        text: `${event.own ? "A git command in the worktree left" : "The base branch"} conflicts in ${listNames(event.files)}`,
      };
    case "merged":
      return { icon: "merge", text: `Landed on ${event.base} as ${shortCommit(event.commit)}` };
    case "rewound":
      return {
        icon: "commit",
        text: `The files went back to ${event.turn > 0 ? `the end of turn ${event.turn}` : "the start of the run"}`,
      };
    case "reverted":
      return { icon: "commit", text: `Undone on ${event.base} by ${shortCommit(event.commit)}` };
    case "restored":
      return { icon: "commit", text: "Brought back after being discarded" };
    case "pull_request_requested":
      return { icon: "passed", text: `You asked for a pull request${from(event.by)}` };
    case "pull_request_opened":
      return { icon: "merge", text: `Opened a pull request: ${event.url}` };
    case "notice":
      return { icon: "warning", text: event.message };
    case "paused":
      return event.code === "in_terminal" ? undefined : { icon: "stopped", text: "Paused", detail: event.reason };
    case "interrupted":
      return { icon: "failed", text: "Interrupted", detail: event.reason };
    case "run_finished":
      if (event.status === "failed") return { icon: "failed", text: "Failed", detail: event.error?.message };
      return event.status === "cancelled" ? { icon: "stopped", text: `Cancelled${from(event.by)}` } : undefined;
    case "unreadable":
      return { icon: "warning", text: `An event is missing here: ${event.file} has a damaged line` };
    default:
      return undefined;
  }
}

/** `allowed by you, from the tray`. */
export function describeDecision({ kind, approved, by, withdrawn, comment }: EventOf<"approval_resolved">): string {
  if (withdrawn) return `withdrawn${comment ? `: ${firstLine(comment, 200)}` : ""}`;
  const [yes, no] = kind === "permission" ? ["allowed", "denied"] : ["approved", "sent back"];
  return `${approved ? yes : no} by you${by === "window" ? "" : `,${from(by)}`}`;
}

function from(source: string | undefined): string {
  return source && source !== "window" ? ` from the ${sourceName(source)}` : "";
}
