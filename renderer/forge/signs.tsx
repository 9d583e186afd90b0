import { CircleDot, GitPullRequest, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { describeTrouble, factsOf, pullRequestName } from "../../engine/contract/forge-wording.ts";
import { isFollowing } from "../../engine/contract/parts/published.ts";
import type { Run } from "../../engine/contract/run.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { WebLink } from "../ui/web-link.tsx";
import { showComments } from "./comment-pointer.tsx";
import { TONE_MARKS } from "./facts.tsx";
import { topicName } from "./topics.ts";

/** For a run's header: the issue that it began from, and its pull request with its CI. */
export function ForgeSigns({ run }: { run: Run }): ReactNode {
  const { issue, pr } = run.settings;
  const origin = issue ?? (run.pull_request ? undefined : pr);
  return (
    <>
      {origin && (
        <WebLink className="sign row fixed" href={origin}>
          {issue ? <CircleDot /> : <GitPullRequest />}
          {topicName(issue ? "issue" : "pull_request", origin)}
        </WebLink>
      )}
      {run.pull_request && <PullRequestSign run={run} />}
    </>
  );
}

function PullRequestSign({ run }: { run: Run }): ReactNode {
  const trouble = isFollowing(run) && run.pull_request?.trouble;
  const ci = isFollowing(run) && factsOf(run).find(({ subject, tone }) => subject === "CI" && tone !== "none");
  const state = trouble ? describeTrouble(trouble) : ci && `CI: ${revealHidden(ci.text)}`;
  const label = [`Pull request ${run.pull_request?.number ? pullRequestName(run) : ""}`.trim(), state || []]
    .flat()
    .join(", ");
  return (
    <button type="button" className="sign row fixed" aria-label={label} title={label} onClick={showComments}>
      <GitPullRequest />
      {pullRequestName(run)}
      {trouble ? <TriangleAlert className="wait" /> : ci && <>{TONE_MARKS[ci.tone]}CI</>}
    </button>
  );
}
