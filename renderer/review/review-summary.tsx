import { useState, type ReactNode } from "react";
import type { Diff } from "../../engine/contract/operations.ts";
import type { Review } from "../../engine/contract/run.ts";
import { describeVerdict } from "../../engine/contract/timeline/rows.ts";
import { Markdown } from "../code/markdown.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { FindingList, VerdictMark } from "./verdict.tsx";

/** The verdict above a diff, with the findings that none of its files can show. */
export function ReviewSummary({ review, diff }: { review: Review; diff: Diff }): ReactNode {
  const unplaced = review.findings.filter(({ path }) => !diff.files.some((file) => file.path === path));
  const [isOpen, setOpen] = useState(unplaced.length > 0);
  return (
    <section className="review-summary" aria-label="Review" tabIndex={0}>
      <Disclosure
        icon={<VerdictMark approved={review.approved} />}
        summary={describeVerdict(review)}
        aside={review.round > 1 && <small className="fixed">round {review.round}</small>}
        open={isOpen}
        onToggle={() => setOpen(!isOpen)}
      >
        {(review.summary || unplaced.length > 0) && (
          <>
            {review.summary && <Markdown text={review.summary} />}
            <FindingList findings={unplaced} />
          </>
        )}
      </Disclosure>
    </section>
  );
}
