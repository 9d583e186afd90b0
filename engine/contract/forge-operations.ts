// The operations that start from a forge, open a pull request there, and follow it.
import { z } from "zod";
import { decides, READS, WRITES } from "./access.ts";
import { SeenComment } from "./events/forge.ts";
import { ForgeKind, MergeMethod, Topic } from "./forge.ts";
import { LIMITS } from "./limits.ts";
import { CommentFate } from "./parts/discussion.ts";
import { Run } from "./run.ts";
import { Commit, RunRef } from "./values.ts";

export const PullRequestPreview = z.object({
  /** Null if it must be named. */
  remote: z.string().nullable(),
  /** Why no pull request can be opened, and what to do about it. */
  obstacle: z.string().optional(),
  base: z.string(),
  /** How many commits of the local base the remote lacks, and the subjects of the latest. Null if it was never fetched. */
  unpushed: z.object({ count: z.int(), subjects: z.array(z.string()) }).nullable(),
  /** Null if Vibe knows no forge at the remote's address. `repository` gets the request, and `from` gets the branch. */
  forge: z.object({ kind: ForgeKind, into: z.string(), repository: z.string(), from: z.string() }).nullable(),
  /** The text that it gets unless a person writes another. */
  body: z.string(),
});
export type PullRequestPreview = z.infer<typeof PullRequestPreview>;

export const ForgeComment = SeenComment.omit({ text_file: true, thread: true }).extend({
  /** An agent that asks gets no text of a comment that is held. */
  text: z.string(),
  fate: CommentFate,
  /** Where its line is in the run's diff now. Null if that line has changed, or it is on none. */
  line: z.int().nullable(),
  /** The agent's reply, until it is posted or dropped. */
  draft: z.string().nullable(),
});
export type ForgeComment = z.infer<typeof ForgeComment>;

export const Following = z.object({
  asked_at: z.string().nullable(),
  /** Null unless the run follows its pull request. */
  next_ask_at: z.string().nullable(),
  /** Whether a live host will ask then. */
  is_watched: z.boolean(),
  /** Those that the repository allows, the default first. */
  merge_methods: z.array(MergeMethod),
  comments: z.array(ForgeComment),
});
export type Following = z.infer<typeof Following>;

const target = z.strictObject({ run: RunRef });
const comment = target.extend({ comment: z.int().min(1) });
const name = z.string().trim().min(1).max(255);
const Text = z.string().max(LIMITS.forgeTextChars, "The text is over 60,000 characters. Shorten it.");

export const forgeOperations = {
  topics: {
    summary: "Ask the project's forge for its open issues and pull requests, the latest to change first",
    access: WRITES,
    input: z.strictObject({}),
    output: z.array(Topic),
  },
  prPreview: {
    summary: "Where a pull request would go, its text, and what it would push beside the run's change",
    access: READS,
    input: target.extend({
      remote: name.optional(),
      into: name.optional(),
      commit_message: z.string().trim().max(LIMITS.entryChars).optional(),
    }),
    output: PullRequestPreview,
  },
  pr: {
    summary:
      "Approve a change for a pull request, or for the one that the run has. Unless it follows that, the run then ends",
    access: decides("open a pull request"),
    input: target.extend({
      /** The merge gate that this answers. A stopped run whose checks have passed has none. */
      approval: z.string().min(1).max(64).optional(),
      title: name.optional(),
      body: Text.optional(),
      remote: name.optional(),
      /** The remote whose repository gets the request. */
      into: name.optional(),
      /** The branch's name on the remote. */
      branch: name.optional(),
      /** Without it, a first try is no draft, and another is as the last was. */
      draft: z.boolean().optional(),
      /** Without it, a run goes on as it was, and a first try is as the run's `land` says. */
      follow: z.boolean().optional(),
      /** In place of the message that the merge gate shows. */
      commit_message: z.string().trim().max(LIMITS.entryChars).optional(),
    }),
    output: Run,
  },
  following: {
    summary: "The comments on a run's pull request, the replies that the agent drafted, and when the forge is asked",
    access: READS,
    input: target,
    output: Following,
  },
  sync: {
    summary: "Ask the forge now about a run's pull request, or about all that are followed. Gives those runs",
    access: WRITES,
    input: target.partial(),
    output: z.array(Run),
  },
  sendComments: {
    summary: "Give the agent comments that were held",
    access: decides("have a held comment sent"),
    input: target.extend({ comments: z.array(z.int().min(1)).min(1, "Name a comment by its number.").max(500) }),
    output: Run,
  },
  reply: {
    summary: "Post the agent's reply to a comment, or this text. The same text is never posted twice",
    access: decides("post a reply"),
    input: comment.extend({ text: Text.trim().min(1, "The reply is empty. Write it, or drop it.").optional() }),
    output: Run,
  },
  dropReply: { summary: "Drop the agent's reply to a comment", access: WRITES, input: comment, output: Run },
  mergePullRequest: {
    summary: "Have the forge merge a followed pull request",
    access: decides("merge a pull request"),
    input: target.extend({
      method: MergeMethod.optional(),
      /** The pull request's `commit` as the caller saw it. If the branch has moved, nothing is merged. */
      commit: Commit.optional(),
    }),
    output: Run,
  },
} as const;
