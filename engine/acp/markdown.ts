// Editors draw messages as Markdown. Text that Vibe only quotes must not become a link, an image or Vibe's own words.
import { revealHidden, withoutTerminalCodes } from "../contract/wording.ts";

export function plain(text: string): string {
  return revealHidden(withoutTerminalCodes(text))
    .replace(/[\\`*[\]<~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)|^[#>]/gmu, "\\$&")
    .replaceAll("\n", "  \n");
}

export function code(text: string): string {
  const line = revealHidden(text).replaceAll("\n", "↵");
  const ticks = ticksAround(line, 1);
  return line.includes("`") ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

export function fenced(text: string, language = ""): string {
  const ticks = ticksAround(text, 3);
  return `${ticks}${language}\n${text.replace(/\n$/, "")}\n${ticks}`;
}

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

export function paragraphs(parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

function ticksAround(text: string, least: number): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((most, ticks) => Math.max(most, ticks.length + 1), least));
}
