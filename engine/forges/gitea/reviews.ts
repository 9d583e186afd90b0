import { z } from "zod";
import type { CommentPlace, Verdict } from "../../contract/forge.ts";
import type { Comment, Discussion } from "../forge.ts";
import type { Rest } from "../rest.ts";
import { authorOf, CommentAnswer, commentOf, Sha, standingVerdicts, Time, Written } from "../shapes.ts";

const VERDICTS: Record<string, Verdict["verdict"]> = { APPROVED: "approved", REQUEST_CHANGES: "changes_requested" };

export const Review = Written.extend({
  state: z.string(),
  dismissed: z.boolean().nullish(),
  commit_id: Sha.optional().catch(undefined),
  comments_count: z.int(),
  submitted_at: Time,
  updated_at: Time.nullish(),
});
type Review = z.infer<typeof Review>;

const LineComment = CommentAnswer.extend({
  path: z.string(),
  /** The line on the new side, or else 0. */
  position: z.int().nullish(),
  original_position: z.int().nullish(),
});

/** All of a pull request's discussion but its conversation. */
export async function readReviews(rest: Rest, pullPath: string): Promise<Discussion> {
  const submitted = (await rest.list(`${pullPath}/reviews`, Review))
    .filter(({ state }) => state === "COMMENT" || state in VERDICTS)
    .toSorted((first, second) => first.id - second.id);
  const comments: Comment[] = [];
  for (const review of submitted) {
    const verdict = verdictOf(review);
    comments.push({ ...commentOf("review", review, review.submitted_at), ...(verdict && { verdict }) });
    if (review.comments_count > 0) comments.push(...(await readLineComments(rest, pullPath, review)));
  }
  const verdicts = submitted
    .filter(({ state }) => state !== "COMMENT")
    .map((review) => ({ author: authorOf(review), verdict: verdictOf(review) }));
  return { comments, reviews: standingVerdicts(verdicts) };
}

function verdictOf({ state, dismissed }: Review): Verdict["verdict"] | undefined {
  return dismissed ? undefined : VERDICTS[state];
}

async function readLineComments(rest: Rest, pullPath: string, review: Review): Promise<Comment[]> {
  // A reply joins the review that it answers, and changes only the count.
  const stamp = `${review.updated_at} ${review.comments_count}`;
  const answers = await rest.getUnlessSame(`${pullPath}/reviews/${review.id}/comments`, z.array(LineComment), stamp);
  return answers
    .toSorted((first, second) => first.id - second.id)
    .map((answer) => {
      const line = answer.position || answer.original_position;
      const place: CommentPlace = {
        path: answer.path,
        ...(line && { line }),
        side: answer.original_position && !answer.position ? "old" : "new",
        // The comment's own commit is the one that last changed the line, in which it may have had another number.
        ...(review.commit_id && { commit: review.commit_id }),
      };
      return { ...commentOf("line", answer, answer.created_at), place, ...(line && { thread: String(review.id) }) };
    });
}
