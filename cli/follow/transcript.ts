import type { EventOf, RunEvent, ToolDetails } from "../../engine/contract/events.ts";
import { isAtGate, type Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { describeKept } from "../../engine/contract/warnings.ts";
import { firstLine, formatDuration, listNames } from "../../engine/contract/wording.ts";
import { printableLine, printableLines, withoutColours } from "../terminal/printable.ts";
import { bold, dim, indent, mark, yellow } from "../terminal/style.ts";
import { lineCounts } from "../views/changes.ts";
import { reviewLines } from "../views/review.ts";

const TITLE_CHARS = 120;
const FAILURE_LINES = 12;

const MEMORY_NOTES = {
  fresh: [],
  resumed: [],
  briefed: [yellow("The agent doesn't have its earlier conversation, so it was briefed from the run's log.")],
};

/** Turns a run's events into lines for a person. Streamed text and approvals are not its job. */
export class Transcript {
  /** A call's line is printed when it ends. Until then, the spinner names it. */
  readonly #openCalls = new Map<string, ToolDetails>();
  #activity: string | undefined;

  /** The words beside the spinner. */
  activity(run: Run): string {
    if (run.status === "queued") return "Queued";
    if (run.status === "waiting") return isAtGate(run) ? describeStatus(run) : "Waiting for permission";
    const call = [...this.#openCalls.values()].at(-1);
    const step = run.phase === "build" ? run.todo.find(({ status }) => status === "in_progress") : undefined;
    return printableLine(firstLine(call?.title ?? this.#activity ?? step?.content ?? describeStatus(run), 60));
  }

  /** @param run The run after the event. */
  linesFor(event: RunEvent, run: Run): string[] {
    this.#activity = activityOf(event);
    switch (event.type) {
      case "run_started":
        return [
          bold(printableLine(`${run.id}: ${run.title}`)),
          dim(printableLine(`${run.agent} on ${event.branch}, from ${run.base}`)),
          "",
        ];
      case "agent_started":
        return event.reviewer
          ? [dim(printableLine(`${event.agent} reviews the change.`))]
          : (MEMORY_NOTES[event.memory] ?? []);
      case "review_finished":
        return run.review ? [...reviewLines(run.review), ""] : [];
      case "tool_called":
      case "tool_updated":
        if (event.type === "tool_called" || this.#openCalls.has(event.call)) this.#openCalls.set(event.call, event);
        return [];
      case "tool_returned":
        return this.#toolLine(event);
      case "setup_finished":
        return commandLines("Setup", event, run);
      case "validation_finished":
        return commandLines("Check", event, run);
      case "caution_raised":
        return printableLines(event.text).map((line) => yellow(line));
      case "message_queued":
        if (event.kind === "check_failure") return [dim("The failure goes back to the agent.")];
        return event.kind === "follow_up" ? [dim(`> ${printableLine(firstLine(event.text, TITLE_CHARS))}`)] : [];
      default:
        return notesFor(event, run).map((note) => yellow(printableLine(note)));
    }
  }

  #toolLine({ call, is_error, abandoned }: EventOf<"tool_returned">): string[] {
    const details = this.#openCalls.get(call);
    if (!details) return [];
    this.#openCalls.delete(call);
    const title = dim(printableLine(firstLine(details.title, TITLE_CHARS)));
    if (abandoned) return indent([`${mark(null)} ${title} ${dim("(did not finish)")}`]);
    const changes = details.changes && !is_error ? ` ${lineCounts(details.changes)}` : "";
    return indent([`${mark(!is_error)} ${title}${changes}`]);
  }
}

function activityOf(event: RunEvent): string | undefined {
  if (event.type === "agent_thought") return "Thinking";
  if (event.type === "setup_started") return `Setup: ${event.command}`;
  return event.type === "validation_started" ? `Check: ${event.command}` : undefined;
}

function commandLines(label: string, result: EventOf<"setup_finished" | "validation_finished">, run: Run): string[] {
  const command = printableLine(firstLine(result.command, TITLE_CHARS));
  const line = `${mark(result.passed)} ${label}: ${command} ${dim(formatDuration(result.duration_ms))}`;
  if (result.passed) return [line];
  const output = withoutColours(result.preview).trimEnd();
  const tail = output ? printableLines(output).slice(-FAILURE_LINES) : [];
  return [line, ...indent([...tail, dim(`All of the output: vibe trace ${run.id} ${result.call}`)], 4)];
}

/** What happens rarely, and a person should know. */
function notesFor(event: RunEvent, run: Run): string[] {
  switch (event.type) {
    case "notice":
      return [event.message];
    case "worktree_lost":
      return ["The worktree is gone. It is being rebuilt from the branch."];
    case "files_left_out":
      return [`Left out of the change: ${listNames(event.files)}. ${event.reason}`];
    case "files_kept":
      // Once the run is done, its standing names them.
      return run.kept_ref ? [] : [describeKept(event)];
    case "edits_set_aside":
      return [`This phase may not change files, so edits to ${listNames(event.files)} were set aside in ${event.ref}.`];
    case "base_merged":
      return [`${run.base} has moved, and was merged into the run.`];
    case "conflicts_found":
      if (event.own) return [`A git command in the worktree left conflicts in ${listNames(event.files)}.`];
      return [`${run.base} has moved, and conflicts with the run in ${listNames(event.files)}.`];
    case "unreadable":
      return run.warning ? [run.warning] : [];
    default:
      return [];
  }
}
