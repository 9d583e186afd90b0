import { z } from "zod";
import { newId, TOKENS, wordsOf, type ModelRequest, type Provider, type Reply } from "./provider.ts";

const Body = z.object({
  model: z.string(),
  messages: z.array(z.unknown()),
  tools: z.array(z.object({ function: z.object({ name: z.string() }) })).default([]),
  stream: z.boolean().default(false),
});

const usage = {
  prompt_tokens: TOKENS.input,
  completion_tokens: TOKENS.output,
  total_tokens: TOKENS.input + TOKENS.output,
};

/** OpenAI's Chat Completions API, which most gateways and local servers speak too. */
export const openAiChat: Provider = {
  path: /\/chat\/completions$/,
  parse(body) {
    const { model, messages, tools, stream } = Body.parse(body);
    return { model, stream, tools: tools.map((tool) => tool.function.name), conversation: JSON.stringify(messages) };
  },
  whole(reply, request) {
    const message = { role: "assistant", content: reply.text ?? null, ...callsOf(reply) };
    const choices = [{ index: 0, message, finish_reason: finishOf(reply) }];
    return { ...headOf(request), object: "chat.completion", choices, usage };
  },
  stream(reply, request) {
    const head = { ...headOf(request), object: "chat.completion.chunk" };
    const deltas = [...wordsOf(reply.text ?? "").map((content) => ({ content })), callsOf(reply)];
    return [
      ...deltas.map((delta) => ({
        data: { ...head, choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      })),
      { data: { ...head, choices: [{ index: 0, delta: {}, finish_reason: finishOf(reply) }], usage } },
      { data: "[DONE]" },
    ];
  },
  error: (status, message) => ({ error: { message, type: "scripted", code: String(status) } }),
};

function headOf({ model }: ModelRequest) {
  return { id: newId("chatcmpl"), created: 1, model };
}

function callsOf({ tool }: Reply): object {
  if (!tool) return {};
  const call = { name: tool.name, arguments: JSON.stringify(tool.input) };
  return { tool_calls: [{ index: 0, id: newId("call"), type: "function", function: call }] };
}

function finishOf({ tool }: Reply): string {
  return tool ? "tool_calls" : "stop";
}
