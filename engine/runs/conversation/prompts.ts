import type { ContentBlock } from "@agentclientprotocol/sdk/unstable";
import { basename, join } from "node:path";
import briefTemplate from "../../../resources/prompts/brief.md?raw";
import checkFailure from "../../../resources/prompts/check-failure.md?raw";
import conflict from "../../../resources/prompts/conflict.md?raw";
import carryOn from "../../../resources/prompts/continue.md?raw";
import denial from "../../../resources/prompts/denial.md?raw";
import rejection from "../../../resources/prompts/rejection.md?raw";
import unfinished from "../../../resources/prompts/unfinished.md?raw";
import type { Message } from "../../contract/run.ts";
import type { MessageKind } from "../../contract/values.ts";
import { readAttachment, wholeText } from "../../store/attachments.ts";
import type { RunFolder } from "../../store/layout.ts";

/** What a person wrote as a task or a follow-up reaches the agent word for word. */
const TEMPLATES: Record<MessageKind, string> = {
  task: "{{text}}",
  follow_up: "{{text}}",
  rejection,
  denial,
  check_failure: checkFailure,
  conflict,
};

export interface TurnInput {
  messages: Message[];
  /** The record of the run, for an agent that has lost it. */
  brief: string | undefined;
  /** Whether the agent has seen, or is being briefed on, the messages marked as sent. */
  knowsSent: boolean;
  takesImages: boolean;
}

/** All that the agent is told in one turn. */
export function composePrompt(
  folder: RunFolder,
  { messages, brief, knowsSent, takesImages }: TurnInput,
): ContentBlock[] {
  const parts = messages.map(({ kind, text, text_file, sent }) => {
    const body = fill(TEMPLATES[kind], { text: wholeText(folder, text, text_file) });
    return sent && knowsSent ? fill(unfinished, { text: body }) : body;
  });
  if (messages.length === 0) parts.push(fill(carryOn, {}));
  if (brief) parts.unshift(fill(briefTemplate, { record: brief }));
  const images = messages
    .flatMap((message) => message.images ?? [])
    .map(({ file, mime }): ContentBlock =>
      takesImages
        ? { type: "image", mimeType: mime, data: readAttachment(folder, file).toString("base64") }
        : { type: "text", text: `An image is attached: ${join(folder.attachments, basename(file))}` },
    );
  return [{ type: "text", text: parts.join("\n\n---\n\n") }, ...images];
}

/** One pass, so that a value which looks like a placeholder stays as it is. */
function fill(template: string, values: Record<string, string>): string {
  return template.trimEnd().replace(/\{\{(\w+)\}\}/g, (_placeholder, name: string) => values[name] ?? "");
}
