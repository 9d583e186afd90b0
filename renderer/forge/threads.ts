import type { ForgeComment } from "../../engine/contract/forge-operations.ts";
import type { ChangedFile } from "../../engine/contract/operations.ts";

/** A comment, with the replies that Vibe posted to it. */
export interface Thread {
  comment: ForgeComment;
  replies: ForgeComment[];
}

export function threadsOf(comments: ForgeComment[]): Thread[] {
  const byNumber = new Map<number | undefined, Thread>();
  const threads: Thread[] = [];
  for (const comment of comments) {
    const answered = byNumber.get(comment.reply_to);
    const thread = answered ?? { comment, replies: [] };
    if (answered) answered.replies.push(comment);
    else threads.push(thread);
    byNumber.set(comment.comment, thread);
  }
  return threads;
}

export function isAbout({ comment: { place } }: Thread, { path, old_path }: ChangedFile): boolean {
  return place !== undefined && (place.path === path || place.path === old_path);
}

/** `src/cart.js:3`, and whether that line is still there. Undefined for a comment in the conversation. */
export function describePlace({ place, line }: ForgeComment): string | undefined {
  if (place?.line === undefined) return place?.path;
  return line === null ? `${place.path}:${place.line}, since changed` : `${place.path}:${line}`;
}
