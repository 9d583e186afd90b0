import { Check, ScanEye, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Review } from "../../engine/contract/run.ts";
import { describeVerdict } from "../../engine/contract/timeline/rows.ts";
import type { Finding } from "../../engine/contract/values.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { Markdown } from "../code/markdown.tsx";

type Judgement = Pick<Review, "approved" | "findings">;

export function VerdictMark({ approved }: { approved: boolean }): ReactNode {
  return approved ? <Check className="ok" /> : <TriangleAlert className="wait" />;
}

/** A mark and a phrase, for a row. */
export function Verdict({ review }: { review: Judgement }): ReactNode {
  return (
    <>
      <VerdictMark approved={review.approved} />
      <span>{describeVerdict(review)}</span>
    </>
  );
}

export function FindingList({ findings }: { findings: Finding[] }): ReactNode {
  if (findings.length === 0) return null;
  return (
    <ul className="findings stack" aria-label="Findings">
      {findings.map(({ path, line, text }, index) => (
        <li key={index}>
          <small className={path ? "mono dim verbatim" : "dim"}>
            {path ? revealHidden(line ? `${path}:${line}` : path) : "The whole change"}
          </small>
          <Markdown text={text} />
        </li>
      ))}
    </ul>
  );
}

/** A finding in the diff. `place` says where it belongs, if it can't be shown under its line. */
export function FindingBox({ text, place }: { text: string; place?: string }): ReactNode {
  return (
    <div className="comment finding stack" role="note">
      <small className="row dim">
        <ScanEye />
        {place ? `The reviewer, on ${place}` : "The reviewer"}
      </small>
      <Markdown text={text} />
    </div>
  );
}
