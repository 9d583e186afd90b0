import { evidenceOf } from "../../contract/evidence.ts";
import type { Run } from "../../contract/run.ts";
import { formatDuration, startOf } from "../../contract/wording.ts";
import { trailerOf } from "../../git/land.ts";
import { documentText, wholeText } from "../../store/attachments.ts";
import type { RunFolder } from "../../store/layout.ts";

/** GitHub takes 65,536 characters, and the evidence, which names only a few files, is the one short section of five. */
const SECTION_CHARS = 16_000;

/** A pull request's description, as Markdown. It ends in the trailer, which a squash on the forge may keep. */
export function pullRequestText(folder: RunFolder, run: Run): string {
  const sections = {
    Task: wholeText(folder, run.prompt, run.prompt_file),
    Plan: documentText(folder, run.documents.plan),
    Checks: checkResults(run) || "This run had no checks.",
    Evidence: evidenceOf(run, codeSpan)
      .flatMap(({ tone, text }) => (tone === "pending" ? [] : `- ${text}`))
      .join("\n"),
    Review: reviewResult(run),
  };
  const parts = Object.entries(sections).flatMap(([heading, text]) => (text ? `## ${heading}\n\n${fit(text)}` : []));
  const credit = `Written by the agent ${codeSpan(run.agent)} in Vibe run ${run.id}.`;
  return `${[...parts, "---", credit, trailerOf(run.uuid)].join("\n\n")}\n`;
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
