// A reply that Vibe posts ends in a mark that no page shows. By it, the reply is never posted twice or given to the agent.
import type { Run } from "../../contract/run.ts";

const MARK = /\s*<!-- vibe-reply ([\da-f-]{36}) (\d{1,9}) -->\s*$/;

export function withMark(text: string, { uuid }: Run, comment: number): string {
  return `${text}\n\n<!-- vibe-reply ${uuid} ${comment} -->`;
}

/** Undefined unless the text is one of this run's replies. */
export function replyIn(marked: string, { uuid }: Run): { text: string; reply_to: number } | undefined {
  const [mark, owner, comment] = MARK.exec(marked.slice(-200)) ?? [];
  return mark && owner === uuid ? { text: marked.slice(0, -mark.length), reply_to: Number(comment) } : undefined;
}
