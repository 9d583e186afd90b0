import { Circle } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import { formatCosts } from "../../engine/contract/history.ts";
import type { Run } from "../../engine/contract/run.ts";
import { addCosts } from "../../engine/contract/spending.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { count, revealHidden } from "../../engine/contract/wording.ts";
import { hasPhase } from "../../engine/contract/workflows.ts";
import { useOperation } from "../connection/queries.ts";
import { Verdict } from "../review/verdict.tsx";
import { EvidenceList } from "../run/evidence.tsx";
import { Counts, ResultMark, StatusMark } from "../ui/marks.tsx";
import { Elapsed } from "../ui/time.tsx";

const MOST_FILES = 6;

interface CellProps {
  run: Run;
}

interface Measure {
  name: string;
  Cell: ComponentType<CellProps>;
  /** Its row is left out if this holds for no run. */
  appliesTo?: (run: Run) => boolean;
}

/** The rows of the comparison. */
export const MEASURES: Measure[] = [
  { name: "Status", Cell: Status },
  { name: "Checks", Cell: Checks },
  { name: "Review", Cell: Review, appliesTo: (run) => hasPhase(run, "review") },
  { name: "Changes", Cell: Changes },
  { name: "Time", Cell: Elapsed },
  { name: "Tokens", Cell: Tokens },
  { name: "Cost", Cell: Cost },
];

function Status({ run }: CellProps): ReactNode {
  return (
    <span className="row marked">
      <StatusMark run={run} />
      {describeStatus(run)}
    </span>
  );
}

function Checks({ run }: CellProps): ReactNode {
  const { settings, checks } = run;
  const commands = [...new Set([...settings.checks, ...checks.map(({ command }) => command)])];
  if (commands.length === 0) return <span className="dim">None set</span>;
  const results = commands.map((command) => {
    const result = checks.find((check) => check.command === command);
    return (
      <div key={command} className="row">
        {result ? <ResultMark passed={result.passed} /> : <Circle className="dim" aria-label="Not run yet" />}
        <code className="clip" title={command}>
          {command}
        </code>
      </div>
    );
  });
  return (
    <>
      {results}
      <EvidenceList run={run} />
    </>
  );
}

function Review({ run: { review } }: CellProps): ReactNode {
  if (!review) return <span className="dim">Not reviewed</span>;
  return (
    <>
      <span className="row marked">
        <Verdict review={review} />
      </span>
      <small className="summary dim" title={review.summary}>
        {review.summary}
      </small>
    </>
  );
}

function Changes({ run: { id, uuid, head, changes } }: CellProps): ReactNode {
  const diff = useOperation("diff", { run: id }, { version: [uuid, head], enabled: changes.files > 0 });
  const files = diff.data?.files ?? [];
  if (changes.files === 0) return <span className="dim">None</span>;
  return (
    <>
      <div className="row wrap">
        {count(changes.files, "file")}
        <Counts {...changes} />
      </div>
      {files.slice(0, MOST_FILES).map(({ path }) => (
        <div key={path} className="mono dim clip" title={path}>
          {revealHidden(path)}
        </div>
      ))}
      {files.length > MOST_FILES && <small className="dim">and {files.length - MOST_FILES} more</small>}
    </>
  );
}

function Tokens({ run: { usage, shares } }: CellProps): ReactNode {
  const isPartial = shares.some(({ tokens }) => tokens === null);
  return <Reported figure={usage.total_tokens?.toLocaleString("en")} isPartial={isPartial} />;
}

function Cost({ run: { shares } }: CellProps): ReactNode {
  const figure = formatCosts(addCosts(shares.flatMap(({ costs }) => costs))).join(" + ");
  return <Reported figure={figure} isPartial={shares.some(({ costs }) => costs.length === 0)} />;
}

function Reported({ figure, isPartial }: { figure: string | undefined; isPartial: boolean }): ReactNode {
  if (!figure)
    return (
      <span className="dim" title="The agent has reported none.">
        unknown
      </span>
    );
  return isPartial ? <span title="One of the run's agents has reported none.">≥ {figure}</span> : figure;
}
