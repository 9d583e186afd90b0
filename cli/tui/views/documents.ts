import type { Review, Run } from "../../../engine/contract/run.ts";
import type { Seam } from "../../../engine/contract/seam.ts";
import type { DocumentKind, Finding } from "../../../engine/contract/values.ts";
import { shortCommit } from "../../../engine/contract/wording.ts";
import { printableLine, printableLines } from "../../terminal/printable.ts";
import { bold, dim, indent, yellow } from "../../terminal/style.ts";
import { documentOf } from "../../views/approval.ts";
import { verdictLine } from "../../views/review.ts";
import { planLines } from "../../views/subtasks.ts";

/** A spec or a plan, whole, as the Markdown that it is. A split run's is a list. */
export async function documentLines(seam: Seam, run: Run, kind: DocumentKind): Promise<string[]> {
  const whole = await documentOf(seam, run, kind);
  return [
    ...(run.documents[kind]?.status === "outdated" ? [yellow("The agent was asked to write this again."), ""] : []),
    ...(run.settings.workflow === "split" ? planLines : printableLines)(whole).map((line) =>
      /^#+ /.test(line) ? bold(line) : line,
    ),
  ];
}

export function reviewLines(review: Review, { head }: Run): string[] {
  const since = review.commit === head ? "" : ". The change has moved on since";
  return [
    verdictLine(review),
    dim(`Round ${review.round}, of commit ${shortCommit(review.commit)}${since}.`),
    "",
    ...printableLines(review.summary),
    ...review.findings.flatMap((finding) => ["", bold(placeOf(finding)), ...indent(printableLines(finding.text))]),
  ];
}

function placeOf({ path, line }: Finding): string {
  if (!path) return "The whole change";
  return printableLine(line ? `${path}:${line}` : path);
}
