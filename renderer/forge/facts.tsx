// What the forge last said of a run's pull request.
import { ArrowUpRight, Check, CircleDashed, Clock, X } from "lucide-react";
import type { ReactNode } from "react";
import { describeAsking, factsOf, pullRequestName, type Fact } from "../../engine/contract/forge-wording.ts";
import type { Job } from "../../engine/contract/forge.ts";
import { currentStatus } from "../../engine/contract/parts/published.ts";
import type { Run } from "../../engine/contract/run.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { useNow } from "../ui/time.tsx";
import { WebLink } from "../ui/web-link.tsx";
import { ASKING_REFRESH_MS, useFollowing } from "./use-following.ts";

export const TONE_MARKS: Record<Fact["tone"], ReactNode> = {
  good: <Check className="ok" />,
  bad: <X className="bad" />,
  pending: <Clock className="accent" />,
  none: <CircleDashed className="dim" />,
};

/** In the order in which they matter. */
const JOB_MARKS: Record<Job["state"], ReactNode> = {
  failed: <X className="bad" aria-label="Failed" />,
  pending: <Clock className="accent" aria-label="Running" />,
  passed: <Check className="ok" aria-label="Passed" />,
};

export function PullRequestLink({ run }: { run: Run }): ReactNode {
  const title = revealHidden(run.pull_request?.status?.title ?? run.title);
  return (
    <p className="request-link row">
      <WebLink className="clip link" href={run.pull_request?.url}>
        {pullRequestName(run)} {title}
      </WebLink>
      <ArrowUpRight className="dim" />
    </p>
  );
}

export function Facts({ run }: { run: Run }): ReactNode {
  const facts = factsOf(run);
  if (facts.length === 0) return null;
  return (
    <dl className="forge-facts">
      {facts.map(({ subject, tone, text }) => (
        <div key={subject}>
          <dt className="dim">{subject}</dt>
          <dd>
            {TONE_MARKS[tone]}
            <span className="verbatim">{revealHidden(text)}</span>
            {subject === "CI" && <Jobs jobs={currentStatus(run)?.jobs ?? []} />}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Jobs({ jobs }: { jobs: Job[] }): ReactNode {
  if (jobs.length === 0) return null;
  const ordered = Object.keys(JOB_MARKS).flatMap((wanted) => jobs.filter(({ state }) => state === wanted));
  return (
    <ul className="jobs row wrap dim" aria-label="Jobs" tabIndex={jobs.some(({ url }) => url) ? undefined : 0}>
      {ordered.map(({ name, state, url }, index) => (
        <li key={index} className="row">
          {JOB_MARKS[state]}
          <span className="clip">
            <WebLink className="link" href={url}>
              {revealHidden(name)}
            </WebLink>
          </span>
        </li>
      ))}
    </ul>
  );
}

/** Why the forge can't be asked, if it can't. */
export function TroubleLine({ run }: { run: Run }): ReactNode {
  const trouble = run.pull_request?.trouble;
  if (!trouble) return null;
  const until = trouble.until && new Date(trouble.until).toLocaleTimeString([], { timeStyle: "short" });
  return (
    <p className="reason verbatim" tabIndex={0}>
      {until ? `The forge has had too many requests. Vibe asks again at ${until}.` : revealHidden(trouble.message)}
    </p>
  );
}

export function Asking({ run }: { run: Run }): ReactNode {
  const { data, dataUpdatedAt } = useFollowing(run, ASKING_REFRESH_MS);
  const now = Math.max(useNow(1000), dataUpdatedAt);
  return <small className="asking-time grow dim">{data && describeAsking(data, now)}</small>;
}
