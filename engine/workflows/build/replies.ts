import type { NewEvent } from "../../contract/events.ts";
import { LIMITS } from "../../contract/limits.ts";
import { startOf, withoutTerminalCodes } from "../../contract/wording.ts";

/** As `resources/prompts/replies.md` asks for it. */
const OPENING = /^ *(`{3,})reply[ :#-]*(\d{1,9}) *$/i;
const FENCE = /^ *(`{3,})(\S*) *$/;

/**
 * The replies in an agent's closing words.
 *
 * @param known The numbers of the comments that it has had.
 */
export function repliesIn(words: string, known: number[]): NewEvent[] {
  const replies = new Map<number, string>();
  let open: { comment: number; fence: string; lines: string[]; depth: number } | undefined;
  for (const line of withoutTerminalCodes(words).split(/\r?\n/)) {
    if (!open) {
      const [, fence, comment] = OPENING.exec(line) ?? [];
      if (fence) open = { comment: Number(comment), fence, lines: [], depth: 0 };
      continue;
    }
    // A reply often quotes code, in a block whose fence is as long as its own.
    const [, fence, language] = FENCE.exec(line) ?? [];
    if (fence === open.fence) open.depth += language ? 1 : -1;
    if (open.depth >= 0) open.lines.push(line);
    else {
      replies.set(open.comment, startOf(open.lines.join("\n").trim(), LIMITS.entryChars));
      open = undefined;
    }
  }
  return [...replies].flatMap(([comment, text]) =>
    text && known.includes(comment) ? { type: "reply_drafted" as const, comment, text } : [],
  );
}
