import type { SeenComment } from "../contract/events/forge.ts";
import { readAttachment } from "./attachments.ts";
import type { RunFolder } from "./layout.ts";
import { LogReader } from "./log-reader.ts";

export type StoredComment = SeenComment & { text: string };

/** The comments that a run has seen on its pull request, oldest first. */
export async function readComments(folder: RunFolder): Promise<StoredComment[]> {
  const comments: StoredComment[] = [];
  for await (const batch of new LogReader(folder).read()) {
    for (const { event } of batch) {
      if (event.type !== "comment_seen") continue;
      const { type: _type, run: _run, request: _request, ...comment } = event;
      comments.push({ ...comment, text: readAttachment(folder, comment.text_file).toString() });
    }
  }
  return comments;
}
