import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { messageOf, systemCode, VibeError } from "../engine/contract/errors.ts";
import { LIMITS } from "../engine/contract/limits.ts";
import { warn } from "./terminal/print.ts";

export const FILE_HELP = "read the text from a file, or from stdin with -";

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: "there is no such file. Check --file.",
  EISDIR: "it is a folder. Check --file.",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text. Save it as UTF-8.",
};

/** The text of a prompt or a follow-up, from the words on the command line or from `--file`. */
export async function readText(words: string[], file: string | undefined): Promise<string> {
  if (file === undefined) return words.join(" ");
  if (words.length > 0) throw new VibeError("invalid_input", "Give the text as an argument or with --file, not both.");
  if (file === "-" && process.stdin.isTTY) warn("Type the text, then press Ctrl-D on an empty line.");
  const refusal = (problem: string): VibeError =>
    new VibeError("invalid_input", `Can't read ${file === "-" ? "stdin" : file}: ${problem}`);
  const text = await decode(file === "-" ? process.stdin : createReadStream(file)).catch((error: unknown) => {
    throw refusal(FILE_PROBLEMS[systemCode(error) ?? ""] ?? `${messageOf(error)}. Check --file.`);
  });
  if (text.includes("\0")) throw refusal("it holds NUL bytes, so it is not UTF-8 text. Save it as UTF-8.");
  return text;
}

/** Stops just past the limit, which the engine then reports, so that an endless stream can't fill the memory. */
async function decode(stream: Readable): Promise<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let text = "";
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    text += decoder.decode(chunk, { stream: true });
    if (text.length > LIMITS.promptChars) return text;
  }
  return text + decoder.decode();
}
