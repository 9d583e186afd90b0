import { z } from "zod";
import type { Head, PullRequest } from "../forge.ts";
import { authorOf, Sha, Written } from "../shapes.ts";

/** As a list has it. */
export const ListedPull = z.object({
  id: z.number(),
  number: z.int(),
  state: z.string(),
  head: z.object({ ref: z.string(), sha: Sha, repo: z.object({ full_name: z.string() }).nullish() }),
});

export const PullAnswer = Written.extend({
  ...ListedPull.shape,
  title: z.string(),
  draft: z.boolean().nullish(),
  base: z.object({ ref: z.string(), repo: z.object({ full_name: z.string() }) }),
  merged: z.boolean(),
  /** Before the merge, this is a trial merge. */
  merge_commit_sha: z.string().nullish(),
  mergeable: z.boolean().nullish(),
  mergeable_state: z.string().nullish(),
  maintainer_can_modify: z.boolean().nullish(),
});
type PullAnswer = z.infer<typeof PullAnswer>;

export function headOf({ head }: z.infer<typeof ListedPull>): Head | undefined {
  return head.repo ? { repository: head.repo.full_name, branch: head.ref } : undefined;
}

export function pullRequestOf(answer: PullAnswer): PullRequest {
  const head = headOf(answer);
  const ended = answer.merged ? "merged" : "closed";
  return {
    number: answer.number,
    url: answer.html_url,
    title: answer.title,
    body: answer.body ?? "",
    author: authorOf(answer),
    state: answer.state === "open" ? "open" : ended,
    draft: answer.draft ?? false,
    base: answer.base.ref,
    head,
    commit: answer.head.sha,
    mergeable: mergeableOf(answer),
    mergedCommit: (answer.merged && answer.merge_commit_sha) || undefined,
    letsMaintainersPush: head?.repository === answer.base.repo.full_name || answer.maintainer_can_modify === true,
  };
}

function mergeableOf({ mergeable, mergeable_state }: PullAnswer): PullRequest["mergeable"] {
  if (mergeable === false) return "conflict";
  if (mergeable !== true || mergeable_state === "unknown") return "unknown";
  return ["blocked", "behind", "draft"].includes(mergeable_state ?? "") ? "blocked" : "yes";
}
