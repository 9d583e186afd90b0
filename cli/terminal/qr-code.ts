import { styleText } from "node:util";
import { renderUnicodeCompact } from "uqr";

/** The blocks are the code's light parts, so the colours are fixed: a light theme would otherwise invert it. */
export function qrCode(text: string): string[] {
  return renderUnicodeCompact(text, { border: 2 })
    .split("\n")
    .map((line) => styleText(["whiteBright", "bgBlack"], line));
}
