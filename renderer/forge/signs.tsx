import { CircleDot, GitPullRequest, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { describeTrouble, factsOf, pullRequestName } from "../../engine/contract/forge-wording.ts";
import type { Topic } from "../../engine/contract/forge.ts";
import { isFollowing } from "../../engine/contract/parts/published.ts";
import type { Run } from "../../engine/contract/run.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { WebLink } from "../ui/web-link.tsx";
import { showComments } from "./comment-pointer.tsx";
import { TONE_MARKS } from "./facts.tsx";
import { topicName } from "./topics.ts";

/** For a run's header, which has room for one: its pull request with its CI, or else what it began from. */
export function ForgeSign({ run }: { run: Run }): ReactNode {
  const { issue, pr } = run.settings;
  if (run.pull_request) return <PullRequestSign run={run} />;
  return issue ? <TopicSign kind="issue" named={issue} /> : pr && <TopicSign kind="pull_request" named={pr} />;
}

export function TopicSign({ kind, named }: { kind: Topic["kind"]; named: string }): ReactNode {
  return (
    <WebLink className="sign row fixed" href={named}>
      {kind === "issue" ? <CircleDot /> : <GitPullRequest />}
      {topicName(kind, named)}
    </WebLink>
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
      {trouble ? <TriangleAlert className="wait" /> : ci && <>{TONE_MARKS[ci.tone]} CI</>}
    </button>
  );
}
