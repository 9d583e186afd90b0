import type { ForgeComment } from "../../engine/contract/forge-operations.ts";
import { describeFate, factsOf, type Fact } from "../../engine/contract/forge-wording.ts";
import { commentsThatAre, draftsOf } from "../../engine/contract/parts/discussion.ts";
import { isFollowing } from "../../engine/contract/parts/published.ts";
import type { Run } from "../../engine/contract/run.ts";
import { count } from "../../engine/contract/wording.ts";
import { printableLine, printableLines } from "../terminal/printable.ts";
import { bold, dim, indent, mark, yellow } from "../terminal/style.ts";
import type { Steps } from "./next-steps.ts";

const MARKS: Record<Fact["tone"], () => string> = {
  good: () => mark(true),
  bad: () => mark(false),
  pending: () => mark(null),
  none: () => dim("·"),
};

/** Its address, and for one that is followed, what the forge last said. */
export function pullRequestLines(run: Run): string[] {
  if (!run.pull_request) return [];
  const { url, trouble } = run.pull_request;
  if (!isFollowing(run)) return [printableLine(url)];
  return [
    printableLine(url),
    ...factsOf(run).map(({ subject, tone, text }) => `${MARKS[tone]()} ${subject}: ${printableLine(text)}`),
    ...(trouble ? printableLines(trouble.message).map((line) => yellow(line)) : []),
  ];
}

/** Points to what waits for a person among the comments. */
export function commentSteps(run: Run): Steps {
  const [drafts, held] = [draftsOf(run).length, run.status === "done" ? 0 : commentsThatAre(run, "held").length];
  const things = [
    drafts > 0 && `${drafts} drafted ${drafts === 1 ? "reply" : "replies"}`,
    held > 0 && count(held, "held comment"),
  ];
  return drafts + held > 0 ? { [`comments ${run.id}`]: `read ${things.filter(Boolean).join(" and ")}` } : {};
}

export function commentLines(comment: ForgeComment): string[] {
  const { comment: number, author, place, line, text, draft, reply_to } = comment;
  const isOutdated = place?.line !== undefined && line === null;
  const where =
    place && ` on ${place.path}${place.line ? `:${line ?? place.line}` : ""}${isOutdated ? " (since changed)" : ""}`;
  const heading = `${number}  ${author}${reply_to ? ` to ${reply_to}` : (where ?? "")}`;
  return [
    `${bold(printableLine(heading))}  ${dim(describeFate(comment))}`,
    ...indent([
      ...printableLines(text.trim()),
      ...(draft === null ? [] : [yellow("The agent's reply, not posted:"), ...indent(printableLines(draft))]),
    ]),
    "",
  ];
}
