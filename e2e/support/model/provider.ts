import { randomUUID } from "node:crypto";

/** One answer of the model: text, a tool call, or both. */
export interface Reply {
  text?: string;
  tool?: { name: string; input: object | string };
  /** For a request that no script foresees, to an agent that counts those too: it claims no tokens. */
  free?: boolean;
}

/** A request for a completion, whichever API it came by. */
export interface ModelRequest {
  model: string;
  /** The names of the tools on offer. */
  tools: string[];
  stream: boolean;
  /** The whole conversation, as JSON text. */
  conversation: string;
}

/** One server-sent event. */
export interface StreamEvent {
  name?: string;
  /** Sent as JSON, unless it is text. */
  data: unknown;
}

/** A provider's wire format. To add an API, write one of these and list it in `server.ts`. */
export interface Provider {
  /** Matches the path of a request for a completion. */
  path: RegExp;
  parse(body: unknown, path: string): ModelRequest;
  stream(reply: Reply, request: ModelRequest): StreamEvent[];
  whole(reply: Reply, request: ModelRequest): object;
  error(status: number, message: string): object;
}

/** What every reply claims to have used. */
export const TOKENS = { input: 1000, output: 50 };

/** Text in the pieces that it is streamed in. */
export function wordsOf(text: string): string[] {
  return text.split(/(?<=\s)/).filter(Boolean);
}

/** An event whose data repeats its name. */
export function namedEvent(type: string, fields: object): StreamEvent {
  return { name: type, data: { type, ...fields } };
}

export function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll("-", "")}`;
}
