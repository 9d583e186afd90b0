import { startOf } from "../../engine/contract/wording.ts";
import { planStartIn } from "../subtasks/plan-edits.ts";

const WANTED_CHARS = 1500;
const MOST_CHARS = 6000;
const FENCE = /^\s*(`{3,}|~{3,})(.*)$/;

/**
 * Cuts Markdown into pieces that can be drawn apart, so that a long reply is many rows and streaming redraws only the
 * last. It cuts between top-level blocks where it can. A code block that has to be cut is closed and opened again.
 */
export function splitMarkdown(text: string): string[] {
  const pieces: string[] = [];
  let rest = text;
  for (let cut = firstCut(rest); cut; cut = firstCut(rest)) {
    // A plan of subtasks is drawn as one line, for which it must be whole.
    if (planStartIn(cut[0]) >= 0) break;
    pieces.push(cut[0]);
    rest = cut[1];
  }
  return [...pieces, rest];
}

function firstCut(text: string): [piece: string, rest: string] | undefined {
  if (text.length <= WANTED_CHARS) return undefined;
  const head = startOf(text, MOST_CHARS);
  let fence: { marks: string; line: string } | undefined;
  let offset = 0;
  let isAfterBlank = false;
  for (const line of head.split("\n")) {
    if (offset >= WANTED_CHARS && isAfterBlank && !fence && /^\S/.test(line)) {
      return [text.slice(0, offset), text.slice(offset)];
    }
    const [, marks, info = ""] = FENCE.exec(line) ?? [];
    if (fence && marks?.startsWith(fence.marks) && !info.trim()) fence = undefined;
    else if (!fence && marks && !info.includes("`") && line.length < 100) fence = { marks, line };
    isAfterBlank = line.trim() === "";
    offset += line.length + 1;
  }
  if (text.length <= MOST_CHARS) return undefined;

  const end = [head.lastIndexOf("\n") + 1, head.lastIndexOf(" ") + 1].find((at) => at > WANTED_CHARS) ?? head.length;
  const [piece, rest] = [text.slice(0, end), text.slice(end)];
  // Markdown closes a code block that is still open where the text ends.
  return [piece, fence ? `${fence.line}\n${rest}` : rest];
}
