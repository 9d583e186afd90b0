import { LIMITS } from "../../contract/limits.ts";
import { discussion } from "../../contract/parts/discussion.ts";
import { count, listNames } from "../../contract/wording.ts";
import type { Journal } from "../../store/journal.ts";
import { quoteComment, quoteMarkdown } from "../common/quote.ts";
import type { NewComment } from "../common/sighting.ts";

interface Context {
  name: string;
  title: string;
  body: string;
  author: string;
  comments: NewComment[];
  /** In Vibe's own words. */
  remark?: string;
}

/** Queues an issue or a pull request for the agent's first turn. The user asked for its text, and not for what strangers added. */
export function queueContext(journal: Journal, { name, title, body, author, comments, remark }: Context): void {
  const { run } = journal;
  if (run.queue.some(({ kind, text }) => kind === "forge_context" && text.startsWith(`${name},`))) return;
  const numberOf = ({ id }: NewComment): number | undefined =>
    discussion.stateOf(run).comments.findIndex((known) => known.id === id) + 1 || undefined;
  const wanted = comments.filter(({ may_write }) => may_write || run.settings.all_comments);
  const heading = `${name}, by ${author}\n${quoteMarkdown(`# ${title}\n\n${body}`, LIMITS.quotedChars / 2)}`;
  let room = LIMITS.quotedChars - heading.length;
  // Of a long thread, the end says where it stands.
  const quotes = wanted
    .map((comment) => quoteComment({ ...comment, comment: numberOf(comment) }))
    .toReversed()
    .filter((quote) => (room -= quote.length) >= 0)
    .toReversed();
  const cut = wanted.length - quotes.length;
  const strangers = comments.filter((comment) => !wanted.includes(comment)).map((comment) => comment.author);
  if (strangers.length > 0) {
    const who = `${listNames([...new Set(strangers)], 5)}, not known to have write access`;
    journal.append({
      type: "notice",
      message: `The agent doesn't get ${count(strangers.length, "comment")} by ${who}.`,
    });
  }
  journal.append({
    type: "message_queued",
    message: journal.nextId("m"),
    kind: "forge_context",
    by: "vibe",
    text: [heading, cut > 0 && `(${count(cut, "earlier comment")} left out.)`, ...quotes, remark]
      .filter(Boolean)
      .join("\n\n"),
    comments: wanted.flatMap((comment) => numberOf(comment) ?? []),
  });
}
