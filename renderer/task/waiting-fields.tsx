import { Clock } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Overrides, ProjectInfo } from "../../engine/contract/operations.ts";
import { compareRuns, isQuestion, type Run } from "../../engine/contract/run.ts";
import { agentsOn } from "../../engine/contract/runners.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { useOperation } from "../connection/queries.ts";
import { useFeed } from "../state/runs.ts";
import { Choice, Choices } from "../ui/choice.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { agentOptions, AT_LIMIT_OPTIONS } from "./options.ts";
import { atLimitOf, startsLater } from "./task-values.ts";

interface WaitingFieldsProps {
  project: ProjectInfo;
  overrides: Overrides;
  draft: Run | undefined;
  onChange: (more: Overrides) => void;
}

/** When a task begins, and what it does at a usage limit. */
export function WaitingFields({ project, overrides, draft, onChange }: WaitingFieldsProps): ReactNode {
  const { at = "", after = [], fallback = project.defaults.fallback ?? [] } = overrides;
  const [isOpen, setOpen] = useState(startsLater(overrides));
  const runs = useFeed((feed) => feed.runs);
  // A draft from the CLI that names no choice pauses, and saving it here must not change that.
  const atLimit = atLimitOf(overrides, project, draft ? "pause" : "wait");
  const earlier = [...runs.values()]
    .filter((run) => run.status !== "done" && !run.parent && !isQuestion(run) && run.task < (draft?.task ?? Infinity))
    .toSorted((first, second) => compareRuns(second, first));
  const summary = [
    startsLater(overrides) ? "Starts later" : "Starts now",
    `${fallback.length > 0 ? "changes agent" : atLimit === "wait" ? "waits" : "pauses"} at a usage limit`,
  ].join(", and ");
  return (
    <div className="task-option timing">
      <h2>Timing</h2>
      <div>
        <Disclosure icon={<Clock />} summary={summary} open={isOpen} onToggle={() => setOpen(!isOpen)}>
          <label className="labelled">
            <small className="dim">Start at</small>
            <input
              className="input"
              aria-label="Start at"
              placeholder="02:00, tomorrow 6am, in 3 hours"
              value={at}
              onChange={({ target }) => onChange({ at: target.value || undefined })}
            />
          </label>
          <div className="labelled">
            <small className="dim">Once these runs have landed</small>
            <Choices
              label="Start after"
              lead="After"
              none={earlier.length > 0 ? "Wait for no run" : "No run is open"}
              values={after}
              options={earlier.map(({ id, title }) => ({ value: id, label: `${id} ${revealHidden(title)}` }))}
              onChange={(ids) => onChange({ after: ids.length > 0 ? ids : undefined })}
            />
          </div>
          <div className="labelled">
            <small className="dim">At a usage limit</small>
            <Choice
              look="plain"
              label="At a usage limit"
              value={atLimit}
              options={AT_LIMIT_OPTIONS}
              onChange={(at_limit) => onChange({ at_limit })}
            />
          </div>
          <div className="labelled">
            <small className="dim">But first try, in this order</small>
            <FallbackChoices
              runner={overrides.runner ?? project.defaults.runner}
              names={fallback}
              onChange={(names) => onChange({ fallback: names })}
            />
          </div>
        </Disclosure>
      </div>
    </div>
  );
}

/** The agents and profiles that take over, in the order in which they are chosen. */
export function FallbackChoices({
  runner,
  names,
  onChange,
}: {
  runner?: string;
  names: string[];
  onChange: (names: string[]) => void;
}): ReactNode {
  const agents = agentsOn({ runner }, useOperation("project", {}).data?.agents ?? []);
  const profiles = useOperation("profiles", {}).data ?? [];
  const options = [
    ...agentOptions(agents.filter(({ installed, scripted }) => installed && !scripted)),
    ...profiles.map(({ name }) => ({ value: name, label: `Profile ${name}` })),
  ];
  return <Choices label="Fallback" none="No other agent" values={names} options={options} onChange={onChange} />;
}
