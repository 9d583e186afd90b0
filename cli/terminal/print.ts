import { printable, printableJson } from "./printable.ts";

/** The lines may be styled, so the caller makes any text from outside printable first. */
export function print(lines: string[]): void {
  if (lines.length > 0) process.stdout.write(`${lines.join("\n")}\n`);
}

export function printJson(value: unknown): void {
  print([printableJson(value)]);
}

export function warn(message: string): void {
  process.stderr.write(`vibe: ${printable(message)}\n`);
}
