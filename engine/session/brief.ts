import forgeContext from "../../resources/prompts/forge-context.md?raw";
import type { RunEvent } from "../contract/events.ts";
import { describeTaken } from "../contract/file-wording.ts";
import type { Run } from "../contract/run.ts";
import { firstLine, listNames } from "../contract/wording.ts";
import { documentText, wholeText } from "../store/attachments.ts";
import type { RunFolder } from "../store/layout.ts";
import { LogReader } from "../store/log-reader.ts";
import { FROM_FORGE, Requests } from "../store/requests.ts";
import { fill, sections } from "./template.ts";

const STORY_CHARS = 24_000;

/** What a newcomer needs to know about a run, as Markdown. All that people asked for is in it; the rest is the latest. */
export async function briefOf(folder: RunFolder, run: Run): Promise<string> {
  const files = new Set<string>();
  let story = "";
  for await (const batch of new LogReader(folder).read()) {
    for (const { event } of batch) {
      if (event.type === "committed") for (const file of event.files) files.add(file);
      story += retell(event);
    }
    if (story.length > STORY_CHARS) story = `…${story.slice(-STORY_CHARS)}`;
  }
  return sections({
    "The task": wholeText(folder, run.prompt, run.prompt_file),
    "The spec": documentText(folder, run.documents.spec),
    "The plan": documentText(folder, run.documents.plan),
    "Later requests": await requestsOf(folder, run),
    "What was said and done": story.trim(),
    "The to-do list": run.todo
      .map(({ status, content }) => `- [${status === "completed" ? "x" : " "}] ${content}`)
      .join("\n"),
    "Files changed so far": listNames([...files], 200),
  });
}

/** What people have asked for since the task. A message that is still queued is left out, as it is about to be sent. */
export async function requestsOf(folder: RunFolder, run: Run): Promise<string> {
  const requests = new Requests();
  for await (const batch of new LogReader(folder).read()) for (const { event } of batch) requests.add(event);
  return requests.all
    .filter((request) => !run.queue.some(({ id }) => id === request.id))
    .map(({ kind, text, text_file }) => {
      const whole = wholeText(folder, text, text_file);
      return FROM_FORGE.includes(kind) ? fill(forgeContext, { text: whole }) : whole;
    })
    .join("\n\n");
}

function retell(event: RunEvent): string {
  switch (event.type) {
    case "agent_text":
      return event.text;
    case "turn_started":
      return `\n\n[Turn ${event.turn}]\n`;
    case "tool_called":
      return `\n[Tool: ${firstLine(event.command ?? event.title, 200)}]\n`;
    case "approval_resolved":
      return event.kind === "permission" && !event.approved && !event.withdrawn ? "[The user denied it]\n" : "";
    case "turn_finished":
      return event.stopped ? "\n[The user stopped the turn]\n" : "";
    case "paused":
      return event.code === "stopped" ? "\n[The user stopped the turn]\n" : "";
    case "rewound":
      return `\n[The user rewound the files to the end of turn ${event.turn}]\n`;
    case "taken_back":
      return `\n[The user took back ${describeTaken(event)}]\n`;
    case "put_back":
      return `\n[The user put back ${describeTaken(event)}]\n`;
    case "validation_finished":
      return `\n[Check ${event.passed ? "passed" : "failed"}: ${firstLine(event.command, 200)}]\n`;
    default:
      return "";
  }
}
