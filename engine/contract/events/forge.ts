import { z } from "zod";
import { CommentPlace, MergeMethod, PullRequestStatus, Trouble, Verdict } from "../forge.ts";
import { Commit } from "../values.ts";
import { event, headMoved, whole } from "./define.ts";

export const PullRequestOrder = z.object({
  remote: z.string(),
  /** The branch's name on the remote. */
  branch: z.string(),
  /** For a pull request that is already open, an empty one leaves its title alone. */
  title: z.string(),
  draft: z.boolean(),
  /** The text, if a person wrote it. */
  body: z.string().optional(),
  body_file: whole,
  /** The remote whose repository gets the request, if a person named it. */
  into: z.string().optional(),
  /** Whether the run stays open until the pull request ends. */
  follow: z.boolean().optional(),
});
export type PullRequestOrder = z.infer<typeof PullRequestOrder>;

/** A comment on the run's pull request. Its text is always an attachment, so that no list of events holds a stranger's words. */
export const SeenComment = z.object({
  /** Vibe's own, counted from 1 in each run. */
  comment: z.int(),
  /** The forge's. */
  id: z.string(),
  author: z.string(),
  /** Whether the author may write to the repository, or is the user. */
  may_write: z.boolean(),
  text_file: z.string(),
  url: z.string(),
  written_at: z.string(),
  place: CommentPlace.optional(),
  verdict: Verdict.shape.verdict.optional(),
  thread: z.string().optional(),
  /** Set if Vibe posted it for the user: the comment that it answers. */
  reply_to: z.int().optional(),
});
export type SeenComment = z.infer<typeof SeenComment>;

const onRemote = { remote: z.string(), branch: z.string(), commit: Commit };
/** Who opened the pull request, if its branch is a stranger's. Nothing runs on that commit without a person's yes. */
const stranger = z.string().optional();

export const forgeEvents = [
  event("forge_fetched", "The run has what it needs from its remote. With `commit`, it begins from there.", {
    ...z.object(headMoved).partial().shape,
    /** The branch or the pull request that `commit` is the tip of. */
    source: z.string().optional(),
    stranger,
  }),
  event("pull_request_requested", "A person approved `commit` for a pull request, in place of a merge.", {
    ...PullRequestOrder.shape,
    /** Replaces the message of the commit that is pushed. */
    commit_message: z.string().optional(),
    commit: Commit,
    by: z.string(),
  }),
  event("push_allowed", "`commit` only fixes CI, and the user's config lets that be pushed unasked.", {
    commit: Commit,
  }),
  event("push_started", "`commit`, which has the files of the run's `head`, is about to be pushed.", {
    commit: Commit,
    head: Commit,
  }),
  event("pull_request_opened", "The remote's `branch` holds `commit`, and the pull request is at `url`.", {
    url: z.string(),
    ...onRemote,
    /** The remote that has its base. */
    into: z.string().optional(),
    follow: z.boolean().optional(),
  }),
  event("pull_request_adopted", "The run works on the pull request at `url`, whose `branch` holds `commit`.", {
    url: z.string(),
    ...onRemote,
    into: z.string(),
    /** The repository that has the branch, if that is not the remote's. */
    fork: z.string().optional(),
    follow: z.boolean(),
  }),
  event("branch_pushed", "The remote's `branch` holds `commit`. Vibe knows no forge there, so it opened nothing.", {
    ...onRemote,
    /** Where to open the request, if the remote said. */
    link: z.string().optional(),
  }),
  event("branch_updated", "The remote's branch holds `commit`, which has the files of the run's `head`.", {
    commit: Commit,
    head: Commit,
    /** False if there was nothing to push. */
    is_new: z.boolean(),
  }),
  event("branch_moved", "Somebody else has moved the remote's branch to `commit`.", { commit: Commit, stranger }),
  event("commits_taken_in", "The run's files have all that others pushed, up to `commit`.", {
    commit: Commit,
    authors: z.array(z.string()),
    /** The run's head, if it has exactly the files of `commit`. */
    head: Commit.optional(),
  }),
  event("pull_request_seen", "What the forge says of the pull request has changed.", { status: PullRequestStatus }),
  event("forge_troubled", "The forge can't be asked, or with null, can be again.", { trouble: Trouble.nullable() }),
  event("comment_seen", "The pull request has a new comment.", SeenComment.shape),
  event("comments_released", "A person lets the agent have these comments, which were held.", {
    comments: z.array(z.int()),
    by: z.string(),
  }),
  event("reply_drafted", "The agent's reply to a comment. Only a person can post it.", {
    comment: z.int(),
    text: z.string(),
  }),
  event("reply_dropped", "A person chose not to post that reply.", { comment: z.int(), by: z.string() }),
  event("forge_merge_requested", "A person asks the forge to merge the pull request at `commit`.", {
    commit: Commit,
    method: MergeMethod,
    by: z.string(),
  }),
  event("pull_request_left", "The remote's branch has all of the change, and the run ends without following it.", {}),
] as const;
