import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { ContentBlock } from "@agentclientprotocol/sdk/unstable";
import answer from "../../resources/prompts/answer.md?raw";
import build from "../../resources/prompts/build.md?raw";
import checkFailure from "../../resources/prompts/check-failure.md?raw";
import ciFailure from "../../resources/prompts/ci-failure.md?raw";
import comments from "../../resources/prompts/comments.md?raw";
import conflict from "../../resources/prompts/conflict.md?raw";
import carryOn from "../../resources/prompts/continue.md?raw";
import denial from "../../resources/prompts/denial.md?raw";
import findings from "../../resources/prompts/findings.md?raw";
import folderNote from "../../resources/prompts/folder.md?raw";
import forgeContext from "../../resources/prompts/forge-context.md?raw";
import imageAlone from "../../resources/prompts/image-alone.md?raw";
import planRepair from "../../resources/prompts/plan-repair.md?raw";
import subtaskContext from "../../resources/prompts/subtask-context.md?raw";
import rejection from "../../resources/prompts/rejection.md?raw";
import rewound from "../../resources/prompts/rewound.md?raw";
import unfinished from "../../resources/prompts/unfinished.md?raw";
import { isSlashCommand } from "../contract/parts/queue.ts";
import type { NewEvent } from "../contract/events.ts";
import { session } from "../contract/parts/session.ts";
import type { Message, Run } from "../contract/run.ts";
import type { MessageKind } from "../contract/values.ts";
import { readAttachment, wholeText } from "../store/attachments.ts";
import type { RunFolder } from "../store/layout.ts";
import { isInside, realPathOf } from "../system/files.ts";
import { fill } from "./template.ts";

/** What a person wrote as a task or a follow-up reaches the agent word for word. */
const TEMPLATES: Record<MessageKind, string> = {
  task: "{{text}}",
  follow_up: "{{text}}",
  rejection,
  denial,
  answer,
  read_only: "{{text}}",
  check_failure: checkFailure,
  conflict,
  build,
  findings,
  forge_context: forgeContext,
  comments,
  ci_failure: ciFailure,
  plan_repair: planRepair,
  subtask_context: subtaskContext,
};

const DIVIDER = "\n\n---\n\n";
const MENTION = /(?:^|[\s(])@([^\s@]{1,1000})/g;
const MOST_LINKS = 50;
const IMAGE_OUT_OF_REACH = "The user attached an image, which can't be given to you here. Tell them so.";

/** What a stage tells the agent in one turn, beside the queued messages. */
export interface Order {
  /** Comes before the messages: what has happened to the files since the last turn. */
  news?: string;
  /** Comes after the messages. */
  text?: string;
  /** Comes last, and only for an agent that is new to the work. */
  instructions?: string;
  /** Likewise, but as a block of its own, so that a person's text still reaches the agent word for word. */
  postscript?: string;
  /** Reads its answer out of the closing words. That is logged ahead of the turn's end, so that a kill can't part them. */
  hear?: (words: string) => NewEvent[];
}

/** The agent that a prompt is for. */
export interface Listener {
  folder: RunFolder;
  /** Where it works, and where those files are on this machine. */
  cwd: string;
  files: string;
  takesImages: boolean;
}

export interface TurnInput {
  run: Run;
  messages: Message[];
  order: Order;
  /** The record of the run, for an agent that has lost it. */
  brief: string | undefined;
  preface: string | undefined;
  /** Whether the agent has seen, or is being briefed on, the messages marked as sent. */
  knowsSent: boolean;
}

/** All that the agent is told in one turn. */
export function composePrompt(
  listener: Listener,
  { run, messages, order, brief, preface, knowsSent }: TurnInput,
): ContentBlock[] {
  const { settings } = run;
  const isNewTo = (...kinds: MessageKind[]): boolean =>
    brief !== undefined || messages.some(({ kind }) => kinds.includes(kind));
  const parts = messages.map((message) => {
    const body = wordingOf(listener.folder, message);
    return message.sent && knowsSent && message.kind !== "answer" ? fill(unfinished, { text: body }) : body;
  });
  if (settings.folder && isNewTo("task")) parts.push(fill(folderNote, { folder: settings.folder }));
  if (order.text) parts.push(order.text);
  else if (messages.length === 0) parts.push(fill(carryOn, {}));
  const { instructions, postscript }: Order = isNewTo("task", "build") ? order : {};
  if (instructions) parts.push(instructions);
  if (order.news) parts.unshift(order.news);
  const { rewound_to: turn } = session.stateOf(run);
  if (turn !== null) parts.unshift(fill(rewound, { point: turn === 0 ? "before you began" : `after turn ${turn}` }));
  if (preface) parts.unshift(preface);
  if (brief) parts.unshift(brief);
  const last: ContentBlock[] = postscript ? [{ type: "text", text: DIVIDER + postscript }] : [];
  return [
    { type: "text", text: parts.join(DIVIDER) },
    ...messages.flatMap((message) => enclosuresOf(listener, message)),
    ...last,
  ];
}

/** One message by itself: for the middle of a turn, or a slash command, whose arguments anything more would become. */
export function composeMessage(listener: Listener, message: Message): ContentBlock[] {
  const text = wordingOf(listener.folder, message);
  if (!isSlashCommand(message)) return [{ type: "text", text }, ...enclosuresOf(listener, message)];
  return [{ type: "text", text: text.trim() }, ...imagesOf(listener, message)];
}

/** The text, after the reasons for which the reviewer's own requests were denied. */
export function composeReviewPrompt({ folder }: Listener, { messages, order }: TurnInput): ContentBlock[] {
  return [{ type: "text", text: [...messages.map((message) => wordingOf(folder, message)), order.text].join(DIVIDER) }];
}

function enclosuresOf(listener: Listener, message: Message): ContentBlock[] {
  const isTyped = message.kind === "task" || message.kind === "follow_up" || message.kind === "rejection";
  const text = isTyped ? wholeText(listener.folder, message.text, message.text_file) : "";
  return [...linksIn(text, listener), ...imagesOf(listener, message)];
}

/** A link for each `@path` that is one of the agent's files. */
function linksIn(text: string, { cwd, files }: Listener): ContentBlock[] {
  const written = [...text.matchAll(MENTION)].slice(0, MOST_LINKS).map(([, word = ""]) => word);
  const isFile = (path: string): boolean =>
    existsSync(resolve(files, path)) && isInside(realPathOf(files), realPathOf(resolve(files, path)));
  // The marks that end a sentence, and a line's number, are no part of the path.
  const paths = written.flatMap(
    (word) => [word.replace(/(:[\d:-]+)?[,;).:!?"'`]*$/, ""), word].find((path) => path && isFile(path)) ?? [],
  );
  return [...new Set(paths)].map((name) => ({
    type: "resource_link",
    name,
    uri: pathToFileURL(resolve(cwd, name)).href,
  }));
}

function imagesOf({ folder, takesImages, cwd, files }: Listener, { images = [] }: Message): ContentBlock[] {
  if (!takesImages && cwd !== files) return images.map(() => ({ type: "text", text: IMAGE_OUT_OF_REACH }));
  return images.map(({ file, mime }) =>
    takesImages
      ? { type: "image", mimeType: mime, data: readAttachment(folder, file).toString("base64") }
      : { type: "text", text: `An image is attached: ${join(folder.attachments, basename(file))}` },
  );
}

function wordingOf(folder: RunFolder, { kind, text, text_file }: Message): string {
  // Providers refuse an empty text.
  if (!text_file && text.trim() === "") return fill(imageAlone, {});
  return fill(TEMPLATES[kind] ?? TEMPLATES.follow_up, { text: wholeText(folder, text, text_file) });
}
