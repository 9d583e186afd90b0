import { styleText } from "node:util";

export type Style = (text: string) => string;

/** `styleText` gives plain text when stdout is no terminal, and honours NO_COLOR and FORCE_COLOR. */
function style(format: Parameters<typeof styleText>[0]): Style {
  return (text) => styleText(format, text);
}

export const plain: Style = (text) => text;
export const bold = style("bold");
export const dim = style("dim");
export const red = style("red");
export const green = style("green");
export const yellow = style("yellow");
export const cyan = style("cyan");

export function mark(succeeded: boolean | null): string {
  if (succeeded === null) return dim("…");
  return succeeded ? green("✓") : red("✗");
}

export function indent(lines: string[], depth = 2): string[] {
  return lines.map((line) => (line === "" ? line : " ".repeat(depth) + line));
}
