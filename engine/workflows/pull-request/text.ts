import type { PullRequestOrder } from "../../contract/events/forge.ts";
import { evidenceOf } from "../../contract/evidence.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { Run } from "../../contract/run.ts";
import { gate } from "../../contract/stages/gate.ts";
import { count, formatDuration, startOf } from "../../contract/wording.ts";
import { isSameName, topicAt, type RepositoryAt } from "../../forges/address.ts";
import { changedFiles } from "../../git/diff.ts";
import type { Git } from "../../git/git.ts";
import { trailerOf } from "../../git/land.ts";
import { documentText, wholeText } from "../../store/attachments.ts";
import type { RunFolder } from "../../store/layout.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { fillTemplate, templateIn } from "./template.ts";

/** The template and the task, the plan, the checks and the review can each be long, and all must fit. */
const SECTION_CHARS = LIMITS.forgeTextChars / 6;
const LISTED_FILES = 20;

/**
 * The text that a pull request is opened with.
 *
 * @param into Undefined on a forge that Vibe doesn't know.
 */
export async function bodyOf(
  { journal: { folder, run }, git }: Workspace,
  { body, body_file }: PullRequestOrder,
  into: RepositoryAt | undefined,
): Promise<string> {
  if (body === undefined) return proposedBody(git, folder, run, into);
  const text = wholeText(folder, body, body_file);
  const issue = issueName(run, into);
  return issue && !text.split(/[\s,.;()]+/).includes(issue)
    ? `${text.trimEnd()}\n\nCloses ${issue}\n`.trimStart()
    : text;
}

/**
 * A pull request's description, as Markdown. It ends in the trailer, which a squash on the forge may keep.
 *
 * @param message The commit's, if a person has just written it.
 */
export async function proposedBody(
  git: Git,
  folder: RunFolder,
  run: Run,
  into: RepositoryAt | undefined,
  message?: string,
): Promise<string> {
  const { commit_message, proposed_message } = gate.stateOf(run);
  const [, ...details] = (message || (commit_message ?? proposed_message ?? "")).split("\n");
  const issue = issueName(run, into);
  const [template, files] = await Promise.all([templateIn(git, run.base_commit), listFiles(git, run)]);
  const text = fillTemplate(fit(template), {
    summary: fit([details.join("\n").trim(), files].filter(Boolean).join("\n\n")),
    closes: issue ? `Closes ${issue}` : "",
    checks: fit(checkResults(run) || "This run had no checks."),
    before: {
      // "Closes" says all that this would.
      Task:
        issue && /^Resolve issue #\d+\.$/.test(run.prompt) ? "" : fit(wholeText(folder, run.prompt, run.prompt_file)),
      Plan: fit(documentText(folder, run.documents.plan)),
    },
    after: {
      Evidence: evidenceOf(run, codeSpan)
        .flatMap(({ tone, text: line }) => (tone === "pending" ? [] : `- ${line}`))
        .join("\n"),
      Review: fit(reviewResult(run)),
    },
  });
  const credit = `Written by the agent ${codeSpan(run.agent)} in Vibe run ${run.id}.`;
  return `${[text, "---", credit, trailerOf(run.uuid)].join("\n\n")}\n`;
}

/** As a forge links it: `#12`, or `owner/name#12` from another repository. */
function issueName({ settings }: Run, into: RepositoryAt | undefined): string | undefined {
  const issue = into && settings.issue && topicAt([into.site], settings.issue);
  if (!issue) return settings.issue;
  return `${isSameName(issue.repository, into.repository) ? "" : issue.repository}#${issue.number}`;
}

async function listFiles(git: Git, { base_commit, head }: Run): Promise<string> {
  const files = base_commit && head ? await changedFiles(git, base_commit, head) : [];
  const lines = files.slice(0, LISTED_FILES).map(({ path, status, binary, additions, deletions }) => {
    const size = binary || status !== "modified" ? status : `+${additions} −${deletions}`;
    return `- ${codeSpan(path)} (${size})`;
  });
  const more = files.length - lines.length;
  return [...lines, ...(more > 0 ? [`- ${count(more, "more file")}`] : [])].join("\n");
}

function checkResults({ checks, base }: Run): string {
  return checks
    .filter(({ passed, waived }) => passed === true || waived)
    .map(({ command, passed, passed_on_base, duration_ms }) => {
      const result = passed
        ? `passed in ${formatDuration(duration_ms ?? 0)}`
        : "**fails**, and was waived by the author";
      const onBase = passed_on_base === false ? ` (it fails on ${codeSpan(base)} without this change)` : "";
      return `- ${codeSpan(command)} ${result}${onBase}`;
    })
    .join("\n");
}

function reviewResult({ review }: Run): string {
  return review
    ? `${review.approved ? "Approved" : "Not approved"} by ${codeSpan(review.agent)}. ${review.summary}`
    : "";
}

function fit(text: string): string {
  return text.length > SECTION_CHARS ? `${startOf(text, SECTION_CHARS)}\n\n(The rest is cut.)` : text.trim();
}

function codeSpan(text: string): string {
  const line = text.replace(/\s*\n\s*/g, " ");
  const longest = Math.max(0, ...(line.match(/`+/g) ?? []).map((ticks) => ticks.length));
  const fence = "`".repeat(longest + 1);
  return longest > 0 ? `${fence} ${line} ${fence}` : fence + line + fence;
}
