// What Vibe knows of forges, and of a pull request that it follows. Any text here may have been written by a stranger.
import { z } from "zod";
import { Commit } from "./values.ts";

export const ForgeKind = z.enum(["github", "gitea"]);
export type ForgeKind = z.infer<typeof ForgeKind>;

/** An entry of `forges` in the user's config. */
export const ForgeSite = z.strictObject({
  kind: ForgeKind,
  /** The forge's own address, with its path if it has one. */
  url: z
    .url({ protocol: /^https?$/ })
    .max(255)
    .refine(
      (url) => !/^[^/]*\/\/[^/]*@/.test(url),
      "Leave the login out of the address. A token goes in token_env's variable.",
    ),
  /** The variable that holds the token. No program of a run gets it. */
  token_env: z
    .string()
    .regex(/^[A-Z_][A-Z\d_]{0,99}$/, "Name the variable that holds the token, such as GITEA_TOKEN, and not the token.")
    .optional(),
});
export type ForgeSite = z.infer<typeof ForgeSite>;

/** Why a forge can't be asked. `refused` is any other answer that is of no use, such as for a repository that is gone. */
export const Trouble = z.object({
  kind: z.enum(["offline", "signed_out", "limited", "refused"]),
  message: z.string(),
  /** When a rate limit ends. */
  until: z.string().optional(),
});
export type Trouble = z.infer<typeof Trouble>;

/** The latest result of one job of CI, or of one commit status. A skipped job has passed. */
export const Job = z.object({
  name: z.string(),
  state: z.enum(["pending", "passed", "failed"]),
  url: z.string().optional(),
});
export type Job = z.infer<typeof Job>;

/** A reviewer's latest verdict that still stands. */
export const Verdict = z.object({ author: z.string(), verdict: z.enum(["approved", "changes_requested"]) });
export type Verdict = z.infer<typeof Verdict>;

export const PullRequestState = z.enum(["open", "merged", "closed"]);

/** `blocked` is by the repository's rules, such as for a missing review. */
export const Mergeable = z.enum(["yes", "conflict", "blocked", "unknown"]);

export const MergeMethod = z.enum(["squash", "merge", "rebase"]);
export type MergeMethod = z.infer<typeof MergeMethod>;

/** What the forge last said of a pull request. */
export const PullRequestStatus = z.object({
  state: PullRequestState,
  title: z.string(),
  draft: z.boolean(),
  /** The branch that it goes into. */
  base: z.string(),
  /** The commit that `jobs` and `mergeable` are about. */
  commit: Commit,
  mergeable: Mergeable,
  /** The base's tip, if that conflicts. */
  conflicts_with: Commit.optional(),
  merged_commit: Commit.optional(),
  jobs: z.array(Job),
  reviews: z.array(Verdict),
});
export type PullRequestStatus = z.infer<typeof PullRequestStatus>;

/** The line that a comment was written on, as it was in `commit`. */
export const CommentPlace = z.object({
  path: z.string(),
  /** Missing for a comment on the whole file. */
  line: z.int().min(1).optional(),
  /** `old` for a line that the change removes. */
  side: z.enum(["old", "new"]),
  commit: Commit.optional(),
});
export type CommentPlace = z.infer<typeof CommentPlace>;

/** An open issue or pull request, to choose from. */
export const Topic = z.object({
  kind: z.enum(["issue", "pull_request"]),
  number: z.int(),
  title: z.string(),
  author: z.string(),
  url: z.string(),
  updated_at: z.string(),
});
export type Topic = z.infer<typeof Topic>;
