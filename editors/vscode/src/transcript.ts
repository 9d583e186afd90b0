import { window, type Disposable } from "vscode";
import type { RunEvent } from "../../../engine/contract/events.ts";
import { describeKept } from "../../../engine/contract/warnings.ts";
import {
  capitalized,
  describeAnswer,
  firstLine,
  listNames,
  revealHidden,
  shortCommit,
} from "../../../engine/contract/wording.ts";
import type { ProjectRun } from "./projects.ts";

/** Streams one run at a time into the Output panel: what the agent says, and a line for each thing that happens. */
export class Transcript implements Disposable {
  // As Markdown, a `command:` link in the agent's text could be clicked.
  readonly #channel = window.createOutputChannel("Vibe", "plaintext");
  #following = new AbortController();

  /** Resolves when another run is shown. */
  async show({ project, run }: ProjectRun): Promise<void> {
    this.#following.abort();
    this.#following = new AbortController();
    this.#channel.replace(`${run.id} ${revealHidden(run.title)}\n`);
    this.#channel.show(true);
    let wasText: boolean | undefined;
    for await (const batch of project.client.subscribe(run.id, 0, this.#following.signal)) {
      let written = "";
      for (const { event } of batch) {
        const isText = event.type === "agent_text";
        const part = isText ? event.text : noteOf(event);
        if (part === undefined) continue;
        const gap = isText === wasText ? "" : wasText ? "\n\n" : "\n";
        written += gap + (isText ? part : `  · ${part}\n`);
        wasText = isText;
      }
      this.#channel.append(revealHidden(written));
    }
  }

  dispose(): void {
    this.#following.abort();
    this.#channel.dispose();
  }
}

function noteOf(event: RunEvent): string | undefined {
  switch (event.type) {
    case "message_queued":
      return `To the agent: ${oneLine(event.text)}`;
    case "agent_started":
      return event.memory === "briefed" ? "The agent lost its memory of this run, and was briefed" : undefined;
    case "tool_called":
      return oneLine(event.command ?? event.title);
    case "approval_requested":
      return event.automatic ? undefined : `Waiting for approval: ${oneLine(event.command ?? event.title)}`;
    case "approval_resolved":
      return event.by === "policy" ? undefined : capitalized(describeAnswer(event));
    case "setup_finished":
    case "validation_finished":
      return `${event.passed ? "Passed" : "Failed"}: ${oneLine(event.command)}`;
    case "merged":
      return `Merged into ${event.base} as ${shortCommit(event.commit)}`;
    case "notice":
      return event.message;
    case "caution_raised":
      return oneLine(event.text);
    case "files_left_out":
      return `Not in the change: ${listNames(event.files)}`;
    case "files_kept":
      return describeKept(event);
    case "paused":
    case "interrupted":
      return `Stopped: ${event.reason}`;
    case "run_finished":
      return event.error ? `Failed: ${event.error.message}` : `The run is ${event.status}`;
    default:
      return undefined;
  }
}

function oneLine(text: string): string {
  return firstLine(text.trim().replace(/\s*\n\s*/g, " ↵ "), 200);
}
