import { z } from "zod";
import type { CommentPlace, Verdict } from "../../contract/forge.ts";
import type { Comment, Discussion } from "../forge.ts";
import type { Rest } from "../rest.ts";
import { authorOf, CommentAnswer, commentOf, Sha, standingVerdicts, Time, Written } from "../shapes.ts";

const VERDICTS: Record<string, Verdict["verdict"]> = { APPROVED: "approved", CHANGES_REQUESTED: "changes_requested" };

const Review = Written.extend({ state: z.string(), submitted_at: Time.nullish() });

const LineComment = CommentAnswer.extend({
  pull_request_review_id: z.number().nullish(),
  in_reply_to_id: z.number().nullish(),
  path: z.string(),
  side: z.string().nullish(),
  subject_type: z.string().nullish(),
  original_line: z.int().nullish(),
  original_commit_id: Sha.optional().catch(undefined),
});
type LineComment = z.infer<typeof LineComment>;

/** All of a pull request's discussion but its conversation. */
export async function readReviews(rest: Rest, pullPath: string): Promise<Discussion> {
  const submitted = (await rest.list(`${pullPath}/reviews`, Review))
    .flatMap(({ submitted_at: at, ...review }) => (at && review.state !== "PENDING" ? [{ ...review, at }] : []))
    .toSorted((first, second) => Date.parse(first.at) - Date.parse(second.at));
  // A review that is submitted between the two requests is left whole for the next look.
  const onLines = (await rest.list(`${pullPath}/comments`, LineComment)).filter(
    ({ pull_request_review_id: review }) => !review || submitted.some(({ id }) => id === review),
  );
  const texts = submitted.map((review) => {
    const verdict = VERDICTS[review.state];
    return { ...commentOf("review", review, review.at), ...(verdict && { verdict }) };
  });
  const verdicts = submitted
    .filter(({ state }) => state !== "COMMENTED")
    .map((review) => ({ author: authorOf(review), verdict: VERDICTS[review.state] }));
  return { comments: [...texts, ...onLines.map(lineCommentOf)], reviews: standingVerdicts(verdicts) };
}

function lineCommentOf(answer: LineComment): Comment {
  const { path, side, subject_type: subject, original_line: line, original_commit_id: commit } = answer;
  const place: CommentPlace = {
    path,
    ...(line && subject !== "file" && { line }),
    side: side === "LEFT" ? "old" : "new",
    ...(commit && { commit }),
  };
  // GitHub takes a reply only to a thread's first comment.
  return { ...commentOf("line", answer, answer.created_at), place, thread: String(answer.in_reply_to_id ?? answer.id) };
}
