import { z } from "zod";
import type { PullRequest } from "../forge.ts";
import { authorOf, Written } from "../shapes.ts";

export const DRAFT_PREFIX = "WIP: ";
/** Gitea's defaults. A site can have others, which `draft` then reports. */
const DRAFT_PREFIXES = /^(WIP:|\[WIP\])\s*/i;

const Branch = z.object({
  /** The branch's name, even after it is deleted. Empty for a pull request that was pushed without one. */
  label: z.string().nullish(),
  sha: z.string(),
  repo: z.object({ full_name: z.string() }).nullish(),
});

export const PullAnswer = Written.extend({
  number: z.int(),
  title: z.string(),
  state: z.string(),
  draft: z.boolean().nullish(),
  head: Branch,
  base: Branch.extend({ ref: z.string() }),
  merged: z.boolean(),
  merge_commit_sha: z.string().nullish(),
  mergeable: z.boolean(),
  allow_maintainer_edit: z.boolean().nullish(),
});
type PullAnswer = z.infer<typeof PullAnswer>;

export function draftPrefixOf(title: string): string {
  return DRAFT_PREFIXES.exec(title)?.[0] ?? "";
}

export function pullRequestOf(answer: PullAnswer): PullRequest {
  const { label, repo, sha } = answer.head;
  const head = repo && label ? { repository: repo.full_name, branch: label } : undefined;
  const prefix = draftPrefixOf(answer.title);
  const draft = answer.draft ?? prefix !== "";
  const ended = answer.merged ? "merged" : "closed";
  const isOwnBranch = head !== undefined && head.repository === answer.base.repo?.full_name;
  return {
    number: answer.number,
    url: answer.html_url,
    title: draft ? answer.title.slice(prefix.length) : answer.title,
    body: answer.body ?? "",
    author: authorOf(answer),
    state: answer.state === "open" ? "open" : ended,
    draft,
    base: answer.base.ref,
    head,
    commit: sha,
    mergeable: answer.mergeable ? "yes" : "conflict",
    mergedCommit: (answer.merged && answer.merge_commit_sha) || undefined,
    letsMaintainersPush: isOwnBranch || answer.allow_maintainer_edit === true,
  };
}
