import { createInterface } from "node:readline";
import { Writable } from "node:stream";
import { VibeError } from "../engine/contract/errors.ts";

/** The first line of stdin. On a terminal it is asked for, and what is typed isn't shown. */
export async function readSecret(question: string): Promise<string> {
  const terminal = process.stdin.isTTY;
  const output = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input: process.stdin, output, terminal, historySize: 0 });
  if (terminal) process.stderr.write(question);
  const line = await new Promise<string>((resolve) => reader.on("line", resolve).on("close", () => resolve("")));
  reader.close();
  if (terminal) process.stderr.write("\n");
  if (line.trim()) return line;
  throw new VibeError("invalid_input", "No key was given, so nothing was saved. Type it when asked, or pipe it in.");
}
