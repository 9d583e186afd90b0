import { z } from "zod";
import { TOKENS, wordsOf, type Provider, type Reply } from "./provider.ts";

const PATH = /\/models\/([^/]+):(streamGenerateContent|generateContent)$/;

const Body = z.object({
  contents: z.array(z.unknown()),
  tools: z.array(z.object({ functionDeclarations: z.array(z.object({ name: z.string() })).default([]) })).default([]),
});

/** Google's Gemini API. */
export const gemini: Provider = {
  path: PATH,
  parse(body, path) {
    const { contents, tools } = Body.parse(body);
    const [, model = "", method] = PATH.exec(path)!;
    return {
      model,
      stream: method === "streamGenerateContent",
      tools: tools.flatMap(({ functionDeclarations }) => functionDeclarations.map(({ name }) => name)),
      conversation: JSON.stringify(contents),
    };
  },
  whole: lastOf,
  stream: ({ text = "", tool }) => [
    ...wordsOf(text).map((word) => ({
      data: { candidates: [{ content: { role: "model", parts: [{ text: word }] } }] },
    })),
    { data: lastOf({ tool }) },
  ],
  error: (code, message) => ({ error: { code, message } }),
};

function lastOf({ text = "", tool }: Reply): object {
  const parts = [{ text }, ...(tool ? [{ functionCall: { name: tool.name, args: tool.input } }] : [])];
  return {
    candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: {
      promptTokenCount: TOKENS.input,
      candidatesTokenCount: TOKENS.output,
      totalTokenCount: TOKENS.input + TOKENS.output,
    },
  };
}
