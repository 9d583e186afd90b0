import { basename, join } from "node:path";
import type { ContentBlock } from "@agentclientprotocol/sdk/unstable";
import answer from "../../resources/prompts/answer.md?raw";
import briefTemplate from "../../resources/prompts/brief.md?raw";
import build from "../../resources/prompts/build.md?raw";
import checkFailure from "../../resources/prompts/check-failure.md?raw";
import conflict from "../../resources/prompts/conflict.md?raw";
import carryOn from "../../resources/prompts/continue.md?raw";
import denial from "../../resources/prompts/denial.md?raw";
import findings from "../../resources/prompts/findings.md?raw";
import folderNote from "../../resources/prompts/folder.md?raw";
import imageAlone from "../../resources/prompts/image-alone.md?raw";
import rejection from "../../resources/prompts/rejection.md?raw";
import rewound from "../../resources/prompts/rewound.md?raw";
import unfinished from "../../resources/prompts/unfinished.md?raw";
import { session } from "../contract/parts/session.ts";
import type { Message, Run } from "../contract/run.ts";
import type { MessageKind } from "../contract/values.ts";
import { readAttachment, wholeText } from "../store/attachments.ts";
import type { RunFolder } from "../store/layout.ts";
import { fill } from "./template.ts";

/** What a person wrote as a task or a follow-up reaches the agent word for word. */
const TEMPLATES: Record<MessageKind, string> = {
  task: "{{text}}",
  follow_up: "{{text}}",
  rejection,
  denial,
  answer,
  check_failure: checkFailure,
  conflict,
  build,
  findings,
};

const DIVIDER = "\n\n---\n\n";
const SLASH_COMMAND = /^\/[\w:-]+(\s|$)/;

/** What a stage tells the agent in one turn, beside the queued messages. */
export interface Order {
  /** Comes after the messages. */
  text?: string;
  /** Comes last, and only for an agent that is new to the work. */
  instructions?: string;
  /** Likewise, but as a block of its own, so that a person's text still reaches the agent word for word. */
  postscript?: string;
}

export interface TurnInput {
  run: Run;
  order: Order;
  /** The record of the run, for an agent that has lost it. */
  brief: string | undefined;
  /** Whether the agent has seen, or is being briefed on, the messages marked as sent. */
  knowsSent: boolean;
  takesImages: boolean;
}

/** All that the agent is told in one turn. */
export function composePrompt(
  folder: RunFolder,
  { run, order, brief, knowsSent, takesImages }: TurnInput,
): ContentBlock[] {
  const { queue: messages, settings } = run;
  const isNewTo = (...kinds: MessageKind[]): boolean =>
    brief !== undefined || messages.some(({ kind }) => kinds.includes(kind));
  const parts = messages.map((message) => {
    const body = wordingOf(folder, message);
    return message.sent && knowsSent && message.kind !== "answer" ? fill(unfinished, { text: body }) : body;
  });
  if (settings.folder && isNewTo("task")) parts.push(fill(folderNote, { folder: settings.folder }));
  if (order.text) parts.push(order.text);
  else if (messages.length === 0) parts.push(fill(carryOn, {}));
  const { instructions, postscript }: Order = isNewTo("task", "build") ? order : {};
  if (instructions) parts.push(instructions);
  const { rewound_to: turn } = session.stateOf(run);
  if (turn !== null) parts.unshift(fill(rewound, { point: turn === 0 ? "before you began" : `after turn ${turn}` }));
  if (brief) parts.unshift(fill(briefTemplate, { record: brief }));
  const images = messages.flatMap((message) => imagesOf(folder, message, takesImages));
  const text = parts.join(DIVIDER);
  // After a slash command, more text would become its arguments.
  const last: ContentBlock[] =
    postscript && !SLASH_COMMAND.test(text) ? [{ type: "text", text: DIVIDER + postscript }] : [];
  return [{ type: "text", text }, ...images, ...last];
}

/** One message by itself, for the middle of a turn. */
export function composeMessage(folder: RunFolder, message: Message, takesImages: boolean): ContentBlock[] {
  return [{ type: "text", text: wordingOf(folder, message) }, ...imagesOf(folder, message, takesImages)];
}

function imagesOf(folder: RunFolder, { images = [] }: Message, takesImages: boolean): ContentBlock[] {
  return images.map(({ file, mime }) =>
    takesImages
      ? { type: "image", mimeType: mime, data: readAttachment(folder, file).toString("base64") }
      : { type: "text", text: `An image is attached: ${join(folder.attachments, basename(file))}` },
  );
}

/** The text, after the reasons for which the reviewer's own requests were denied. */
export function composeReviewPrompt(folder: RunFolder, denials: Message[], { text }: Order): ContentBlock[] {
  return [{ type: "text", text: [...denials.map((message) => wordingOf(folder, message)), text].join(DIVIDER) }];
}

function wordingOf(folder: RunFolder, { kind, text, text_file }: Message): string {
  // Providers refuse an empty text.
  if (!text_file && text.trim() === "") return fill(imageAlone, {});
  return fill(TEMPLATES[kind] ?? TEMPLATES.follow_up, { text: wholeText(folder, text, text_file) });
}
