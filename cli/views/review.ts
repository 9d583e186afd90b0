import type { Conflict } from "../../engine/contract/operations.ts";
import type { Review } from "../../engine/contract/run.ts";
import { describeVerdict } from "../../engine/contract/timeline/rows.ts";
import { count, describeFinding, listNames } from "../../engine/contract/wording.ts";
import { printableLine, printableLines } from "../terminal/printable.ts";
import { dim, indent, mark, yellow } from "../terminal/style.ts";

export function reviewSummary({ approved, findings }: Review): string {
  const amount = findings.length > 0 ? `, ${count(findings.length, "finding")}` : "";
  return `${mark(approved)} ${approved ? "approved" : "changes requested"}${amount}`;
}

type Verdict = Pick<Review, "agent" | "approved" | "summary" | "findings">;

export function verdictLine(review: Verdict): string {
  return `${mark(review.approved)} ${describeVerdict(review)} ${dim(printableLine(`(${review.agent})`))}`;
}

export function reviewLines(review: Verdict): string[] {
  const details = [review.summary, ...review.findings.map((finding) => `- ${describeFinding(finding)}`)].filter(
    Boolean,
  );
  return [verdictLine(review), ...indent(details.flatMap(printableLines))];
}

export function conflictLines(conflicts: Conflict[]): string[] {
  return conflicts.map(({ run, with: kind, other, files }) =>
    yellow(
      printableLine(`${run} would conflict with ${kind === "run" ? "run " : ""}${other} in ${listNames(files, 3)}`),
    ),
  );
}
