import { z } from "zod";
import {
  namedEvent,
  newId,
  TOKENS,
  wordsOf,
  type ModelRequest,
  type Provider,
  type Reply,
  type StreamEvent,
} from "./provider.ts";

const Body = z.object({
  model: z.string(),
  messages: z.array(z.unknown()),
  tools: z.array(z.object({ name: z.string() })).default([]),
  stream: z.boolean().default(false),
});

const ERROR_TYPES: Record<number, string> = { 401: "authentication_error", 429: "rate_limit_error" };

type Block = { type: "text"; text: string } | { type: "tool_use"; id: string; name: string; input: unknown };

/** Anthropic's Messages API. */
export const anthropic: Provider = {
  path: /\/v1\/messages$/,
  parse(body) {
    const { model, messages, tools, stream } = Body.parse(body);
    return { model, stream, tools: tools.map(({ name }) => name), conversation: JSON.stringify(messages) };
  },
  whole: messageOf,
  stream(reply, request) {
    const { content, stop_reason, usage, ...message } = messageOf(reply, request);
    return [
      namedEvent("message_start", { message: { ...message, content: [], usage: { ...usage, output_tokens: 0 } } }),
      ...content.flatMap(eventsOfBlock),
      namedEvent("message_delta", { delta: { stop_reason }, usage }),
      namedEvent("message_stop", {}),
    ];
  },
  error: (status, message) => ({
    type: "error",
    error: { type: ERROR_TYPES[status] ?? "invalid_request_error", message },
  }),
};

function messageOf({ text, tool, free }: Reply, { model }: ModelRequest) {
  const content: Block[] = [];
  if (text) content.push({ type: "text", text });
  if (tool) content.push({ type: "tool_use", id: newId("toolu"), ...tool });
  return {
    id: newId("msg"),
    type: "message",
    role: "assistant",
    model,
    content,
    stop_reason: tool ? "tool_use" : "end_turn",
    usage: { input_tokens: free ? 0 : TOKENS.input, output_tokens: free ? 0 : TOKENS.output },
  };
}

function eventsOfBlock(block: Block, index: number): StreamEvent[] {
  const empty = block.type === "text" ? { ...block, text: "" } : { ...block, input: {} };
  const deltas =
    block.type === "text"
      ? wordsOf(block.text).map((text) => ({ type: "text_delta", text }))
      : [{ type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
  return [
    namedEvent("content_block_start", { index, content_block: empty }),
    ...deltas.map((delta) => namedEvent("content_block_delta", { index, delta })),
    namedEvent("content_block_stop", { index }),
  ];
}
