import type { ContentBlock, EmbeddedResource } from "@agentclientprotocol/sdk";
import { isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { VibeError } from "../contract/errors.ts";
import type { NewImage } from "../contract/operations.ts";
import { ImageType } from "../contract/values.ts";
import { fenced, paragraphs } from "./markdown.ts";

export interface Message {
  text: string;
  images: NewImage[];
}

/** A folder by which the editor may name the project's files, and where that is from the project's top. */
export interface Alias {
  path: string;
  folder?: string;
}

/** A prompt as one message. The project's files are named from its top, or the agent would edit the user's checkout. */
export function readPrompt(blocks: ContentBlock[], aliases: Alias[]): Message {
  const images: NewImage[] = [];
  const enclosures: string[] = [];
  let text = "";
  let wasMention = false;
  const add = (piece: string, isMention: boolean): void => {
    const isJoined = /\s$/.test(text) || text === "" || /^\s/.test(piece) || (wasMention && /^[,.;:!?)]/.test(piece));
    text += (isJoined ? "" : isMention || wasMention ? " " : "\n\n") + piece;
    wasMention = isMention;
  };
  const enclose = ({ resource }: EmbeddedResource): void => {
    if ("blob" in resource) return void images.push(imageOf(resource.mimeType, resource.blob));
    const name = nameOf(resource.uri, aliases);
    add(name, true);
    enclosures.push(`${name}, as the user's editor has it:\n${fenced(resource.text)}`);
  };
  for (const block of blocks) {
    if (block.type === "text") add(block.text, false);
    else if (block.type === "resource_link") add(nameOf(block.uri, aliases), true);
    else if (block.type === "resource") enclose(block);
    else images.push(imageOf(block.mimeType, block.data));
  }
  return { text: paragraphs([text, ...enclosures]), images };
}

function imageOf(type: string | null | undefined, base64: string): NewImage {
  const mime = ImageType.safeParse(type?.toLowerCase()).data;
  if (mime) return { mime, base64 };
  const problem = `Vibe can't pass on ${type ?? "a file of no known type"}.`;
  throw new VibeError("invalid_input", `${problem} It takes text, and PNG, JPEG, GIF and WebP images.`);
}

function nameOf(uri: string, aliases: Alias[]): string {
  const path = pathOf(uri);
  if (path === undefined) return uri;
  const [inProject] = aliases.flatMap((alias) => {
    const route = relative(alias.path, path);
    const isOutside = route.split(sep)[0] === ".." || isAbsolute(route);
    return isOutside ? [] : join(alias.folder ?? "", route).replaceAll(sep, "/");
  });
  // Editors put a selection's lines in the fragment.
  return (inProject ?? path) + new URL(uri).hash;
}

function pathOf(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}
