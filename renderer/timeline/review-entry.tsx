import type { ReactNode } from "react";
import type { ReviewRow } from "../../engine/contract/timeline/rows.ts";
import { Finding } from "../../engine/contract/values.ts";
import { Markdown } from "../code/markdown.tsx";
import { useWholeText } from "../connection/attachments.ts";
import { useAgentName } from "../connection/queries.ts";
import { FindingList, Verdict } from "../review/verdict.tsx";

export function ReviewEntry({ run, review }: { run: string; review: ReviewRow }): ReactNode {
  const agent = useAgentName(review.agent);
  const { data: summary = review.summary } = useWholeText(run, review.summary, review.summary_file);
  const { data: whole } = useWholeText(run, "", review.findings_file);
  const findings = whole ? Finding.array().parse(JSON.parse(whole)) : review.findings;
  return (
    <div className="review-entry stack">
      <div className="row">
        <strong className="row grow">
          <Verdict review={{ approved: review.approved, findings }} />
        </strong>
        <small className="dim clip">{agent}</small>
      </div>
      {summary && <Markdown text={summary} />}
      <FindingList findings={findings} />
    </div>
  );
}
