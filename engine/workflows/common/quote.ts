// Text from a forge, as an agent gets it: marked as quoted, and with nothing in it that a person reading the page can't see.
import type { SeenComment } from "../../contract/events/forge.ts";
import { revealHidden, shortCommit, startOf, withoutTerminalCodes } from "../../contract/wording.ts";

const COMMENT_CHARS = 20_000;
/** What is in code is shown as it is. A comment that begins a line and is never closed hides all the rest. */
const CODE_OR_HIDDEN = /(```[^]*?```|`[^`\n]*`)|<!--[^]*?-->|(?<=^ {0,3})<!--[^]*/gm;

export function quoteOutput(text: string): string {
  const lines = withoutTerminalCodes(text)
    .trim()
    .split(/\r\n|[\r\n]/);
  return lines.map((line) => `> ${revealHidden(line)}`.trimEnd()).join("\n");
}

export function quoteMarkdown(text: string, most = COMMENT_CHARS): string {
  if (text.length <= most) return quoteOutput(text.replace(CODE_OR_HIDDEN, "$1"));
  // The cut may fall in a comment.
  const shown = `${startOf(text, most)}-->`.replace(CODE_OR_HIDDEN, "$1").replace(/-->$/, "");
  return quoteOutput(`${shown}\n\n(The rest is cut.)`);
}

export type Quotable = Pick<SeenComment, "author" | "place" | "verdict"> & {
  comment?: number;
  text: string;
  code?: string;
};

export function quoteComment({ comment, author, place, verdict, text, code }: Quotable): string {
  const line = place?.line ? `:${place.line}${place.side === "old" ? " (a line that was removed)" : ""}` : "";
  const then = place?.commit ? ` as of ${shortCommit(place.commit)}` : "";
  const facts = [
    `Comment${comment ? ` ${comment}` : ""} by ${author}`,
    place && `on ${JSON.stringify(place.path).slice(1, -1)}${line}${then}`,
    verdict === "changes_requested" && "who requests changes",
    verdict === "approved" && "who approves",
  ];
  const about = code?.trim() ? `The line:\n${quoteOutput(code)}\n\nThe comment:\n` : "";
  return `${facts.filter(Boolean).join(", ")}\n${about}${quoteMarkdown(text)}`;
}
