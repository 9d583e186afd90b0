import { z } from "zod";
import { namedEvent, newId, TOKENS, wordsOf, type ModelRequest, type Provider, type Reply } from "./provider.ts";
import { openAiChat } from "./openai-chat.ts";

const Tool = z.object({ name: z.string().optional(), tools: z.array(z.object({ name: z.string() })).optional() });

const Body = z.object({
  model: z.string(),
  input: z.array(z.looseObject({ tools: z.array(Tool).default([]) })),
  tools: z.array(Tool).default([]),
  stream: z.boolean().default(false),
});

/** OpenAI's Responses API. A tool whose input is text is called as a custom tool. */
export const openAiResponses: Provider = {
  path: /\/responses$/,
  parse(body) {
    const { model, input, tools, stream } = Body.parse(body);
    // Tools can be offered within the conversation, and in namespaces.
    const offered = [...tools, ...input.flatMap((item) => item.tools)].flatMap((tool) => tool.tools ?? [tool]);
    return { model, stream, tools: offered.flatMap(({ name }) => name ?? []), conversation: JSON.stringify(input) };
  },
  whole: responseOf,
  stream(reply, request) {
    const response = responseOf(reply, request);
    const itemEvents = response.output.flatMap((item, output_index) => {
      const place = { output_index, item_id: item.id, content_index: 0 };
      const writing = [
        namedEvent("response.output_item.added", { output_index, item: { ...item, content: [] } }),
        ...wordsOf(reply.text ?? "").map((delta) => namedEvent("response.output_text.delta", { ...place, delta })),
      ];
      return [
        ...(item.type === "message" ? writing : []),
        namedEvent("response.output_item.done", { output_index, item }),
      ];
    });
    return [
      namedEvent("response.created", { response: { id: response.id, model: response.model } }),
      ...itemEvents,
      namedEvent("response.completed", { response }),
    ];
  },
  error: (status, message) => openAiChat.error(status, message),
};

function responseOf({ text, tool }: Reply, { model }: ModelRequest) {
  const output: { id: string; type: string; [field: string]: unknown }[] = [];
  if (text)
    output.push({ id: newId("msg"), type: "message", role: "assistant", content: [{ type: "output_text", text }] });
  if (tool) {
    const { name, input } = tool;
    const call =
      typeof input === "string"
        ? { type: "custom_tool_call", input }
        : { type: "function_call", arguments: JSON.stringify(input) };
    output.push({ id: newId("fc"), call_id: newId("call"), name, ...call });
  }
  const usage = {
    input_tokens: TOKENS.input,
    output_tokens: TOKENS.output,
    total_tokens: TOKENS.input + TOKENS.output,
  };
  return { id: newId("resp"), model, output, usage };
}
