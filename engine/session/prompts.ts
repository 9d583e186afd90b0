import type { ContentBlock } from "@agentclientprotocol/sdk/unstable";
import { basename, join } from "node:path";
import briefTemplate from "../../resources/prompts/brief.md?raw";
import build from "../../resources/prompts/build.md?raw";
import checkFailure from "../../resources/prompts/check-failure.md?raw";
import commitMessage from "../../resources/prompts/commit-message.md?raw";
import conflict from "../../resources/prompts/conflict.md?raw";
import carryOn from "../../resources/prompts/continue.md?raw";
import denial from "../../resources/prompts/denial.md?raw";
import findings from "../../resources/prompts/findings.md?raw";
import folderNote from "../../resources/prompts/folder.md?raw";
import plan from "../../resources/prompts/plan.md?raw";
import rejection from "../../resources/prompts/rejection.md?raw";
import rewound from "../../resources/prompts/rewound.md?raw";
import spec from "../../resources/prompts/spec.md?raw";
import unfinished from "../../resources/prompts/unfinished.md?raw";
import type { Message, Run } from "../contract/run.ts";
import type { MessageKind } from "../contract/values.ts";
import { documentText, readAttachment, wholeText } from "../store/attachments.ts";
import type { RunFolder } from "../store/layout.ts";
import { fill, sections } from "./template.ts";

/** What a person wrote as a task or a follow-up reaches the agent word for word. */
const TEMPLATES: Record<MessageKind, string> = {
  task: "{{text}}",
  follow_up: "{{text}}",
  rejection,
  denial,
  check_failure: checkFailure,
  conflict,
  build,
  findings,
};

const DIVIDER = "\n\n---\n\n";
const SLASH_COMMAND = /^\/[\w:-]+(\s|$)/;

export interface TurnInput {
  run: Run;
  /** The record of the run, for an agent that has lost it. */
  brief: string | undefined;
  /** Whether the agent has seen, or is being briefed on, the messages marked as sent. */
  knowsSent: boolean;
  takesImages: boolean;
}

/** All that the agent is told in one turn. */
export function composePrompt(folder: RunFolder, { run, brief, knowsSent, takesImages }: TurnInput): ContentBlock[] {
  const {
    queue: messages,
    phase,
    settings: { instructions, folder: startedIn },
  } = run;
  const parts = messages.map((message) => {
    const body = wordingOf(folder, message);
    return message.sent && knowsSent ? fill(unfinished, { text: body }) : body;
  });
  const isFirstOfBuild =
    phase === "build" && (brief !== undefined || messages.some(({ kind }) => kind === "task" || kind === "build"));
  if (startedIn && (brief !== undefined || messages.some(({ kind }) => kind === "task"))) {
    parts.push(fill(folderNote, { folder: startedIn }));
  }
  if (phase === "spec" || phase === "plan") {
    const approvedSpec = phase === "plan" ? documentText(folder, run.documents.spec) : "";
    const context = sections({ "The spec": approvedSpec, "This project's instructions": instructions?.[phase] });
    parts.push(fill({ spec, plan }[phase], { context }));
  } else {
    if (messages.length === 0) parts.push(fill(carryOn, {}));
    if (isFirstOfBuild && instructions?.build)
      parts.push(sections({ "This project's instructions": instructions.build }));
  }
  const { rewound_to: turn } = run.progress;
  if (turn !== null) parts.unshift(fill(rewound, { point: turn === 0 ? "before you began" : `after turn ${turn}` }));
  if (brief) parts.unshift(fill(briefTemplate, { record: brief }));
  const images = messages
    .flatMap((message) => message.images ?? [])
    .map(({ file, mime }): ContentBlock =>
      takesImages
        ? { type: "image", mimeType: mime, data: readAttachment(folder, file).toString("base64") }
        : { type: "text", text: `An image is attached: ${join(folder.attachments, basename(file))}` },
    );
  const text = parts.join(DIVIDER);
  // After a slash command, more text would become its arguments.
  const request = isFirstOfBuild && !SLASH_COMMAND.test(text) ? [messageRequest(run)] : [];
  return [{ type: "text", text }, ...images, ...request];
}

/** A block of its own, so that the task still reaches the agent word for word. */
function messageRequest({ progress: { subjects } }: Run): ContentBlock {
  const examples = subjects.map((subject) => `> ${subject}`).join("\n");
  const style = examples && `Write it in the style of this repository's latest commits:\n\n${examples}`;
  return { type: "text", text: DIVIDER + fill(commitMessage, { style }) };
}

/** The text, after the reasons for which the reviewer's own requests were denied. */
export function composeReviewPrompt(folder: RunFolder, denials: Message[], text: string): ContentBlock[] {
  return [{ type: "text", text: [...denials.map((message) => wordingOf(folder, message)), text].join(DIVIDER) }];
}

function wordingOf(folder: RunFolder, { kind, text, text_file }: Message): string {
  return fill(TEMPLATES[kind] ?? TEMPLATES.follow_up, { text: wholeText(folder, text, text_file) });
}
