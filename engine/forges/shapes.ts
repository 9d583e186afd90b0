// The parts of an answer that are alike on both forges, and the rules that apply to them.
import { z } from "zod";
import type { Job, Topic, Verdict } from "../contract/forge.ts";
import type { Comment, Head, Issue, PullRequest } from "./forge.ts";

/** A name that nobody can have, on either forge. */
const DELETED_USER = "ghost";

export const Account = z.object({ id: z.number(), login: z.string() });
export const Time = z.string().refine((text) => !Number.isNaN(Date.parse(text)));
export const Sha = z.string().regex(/^([\da-f]{40}|[\da-f]{64})$/);

export const Written = z.object({
  id: z.number(),
  user: z.object({ login: z.string().nullish() }).nullish(),
  /** Gitea shows what it imported from another forge as by the user who imported it. */
  original_author: z.string().nullish(),
  body: z.string().nullish(),
  html_url: z.string(),
});
type Written = z.infer<typeof Written>;

export const CommentAnswer = Written.extend({ created_at: Time });

export const IssueAnswer = Written.extend({
  number: z.int(),
  title: z.string(),
  state: z.string(),
  updated_at: Time,
  pull_request: z.object({}).nullish(),
});
type IssueAnswer = z.infer<typeof IssueAnswer>;

/** `repos/owner/name` and the rest, with nothing in a name able to change the route. */
export function repositoryPath(repository: string, ...rest: (string | number)[]): string {
  const [owner = "", ...name] = repository.split("/");
  // A URL takes even an encoded dot for a step up, so dots get a name that nothing has.
  const encode = (part: string | number): string => encodeURIComponent(String(part).replace(/^\.{0,2}$/, "$& "));
  return ["repos", owner, name.join("/"), ...rest].map(encode).join("/");
}

export function ownerOf(repository: string): string {
  return repository.split("/")[0] ?? "";
}

/** Neither forge minds the case of a user's or a repository's name. */
export function isSameName(first: string, second: string): boolean {
  return first.toLowerCase() === second.toLowerCase();
}

export function isFrom({ head }: Pick<PullRequest, "head">, { repository, branch }: Head): boolean {
  return head?.branch === branch && isSameName(head.repository, repository);
}

export function authorOf({ user, original_author }: Written): string {
  return (!original_author && user?.login) || DELETED_USER;
}

export function topicOf(answer: IssueAnswer): Topic {
  return {
    kind: answer.pull_request ? "pull_request" : "issue",
    number: answer.number,
    title: answer.title,
    author: authorOf(answer),
    url: answer.html_url,
    updated_at: new Date(answer.updated_at).toISOString(),
  };
}

export function issueOf(answer: IssueAnswer): Issue {
  return { ...topicOf(answer), body: answer.body ?? "", isOpen: answer.state === "open" };
}

export function commentOf(kind: "comment" | "review" | "line", written: Written, at: string): Comment {
  return {
    id: `${kind}-${written.id}`,
    author: authorOf(written),
    text: written.body ?? "",
    url: written.html_url,
    at: new Date(at).toISOString(),
  };
}

/** Oldest first, without the empty ones. */
export function inOrder(comments: Comment[]): Comment[] {
  return comments.filter(({ text }) => text.trim() !== "").toSorted((first, second) => compare(first.at, second.at));
}

/** @param given Oldest first. One without a verdict was dismissed, which doesn't bring back an earlier one. */
export function standingVerdicts(given: { author: string; verdict: Verdict["verdict"] | undefined }[]): Verdict[] {
  return [...new Map(given.map(({ author, verdict }) => [author, verdict]))]
    .flatMap(([author, verdict]) => (verdict ? [{ author, verdict }] : []))
    .toSorted((first, second) => compare(first.author, second.author));
}

/** Anyone who may set a status chooses its address, so only a web page's is passed on. */
export function jobOf(name: string, state: Job["state"], address: string | null | undefined, base: string): Job {
  const url = address ? URL.parse(address, base) : null;
  return { name, state, ...(url && /^https?:$/.test(url.protocol) && { url: url.href }) };
}

/** The item with the highest id for each name. */
export function latestBy<Item extends { id: number }>(items: Item[], nameOf: (item: Item) => string): Item[] {
  const oldestFirst = items.toSorted((first, second) => first.id - second.id);
  return [...new Map(oldestFirst.map((item) => [nameOf(item), item])).values()];
}

/** The same in every locale. */
export function compare(first: string, second: string): number {
  return Number(first > second) - Number(first < second);
}
