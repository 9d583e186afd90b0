import { ScanEye } from "lucide-react";
import type { ReactNode } from "react";
import type { Overrides, ProjectInfo } from "../../engine/contract/operations.ts";
import { Gate, type Workflow } from "../../engine/contract/settings.ts";
import { configuredGates, WORKFLOW_PHASES } from "../../engine/contract/workflows.ts";
import { useOperation } from "../connection/queries.ts";
import { Choice } from "../ui/choice.tsx";
import { Notice } from "../ui/states.tsx";
import { agentOptions, WORKFLOW_OPTIONS } from "./options.ts";
import { landOf } from "./task-values.ts";

interface WorkflowFieldsProps {
  project: ProjectInfo;
  overrides: Overrides;
  isRace: boolean;
  onChange: (more: Overrides) => void;
}

/** A task's workflow, who reviews in it, and where it stops to ask. */
export function WorkflowFields({ project, overrides, isRace, onChange }: WorkflowFieldsProps): ReactNode {
  const { data: config } = useOperation("configuration", {});
  const { defaults } = project;
  const workflow = overrides.workflow ?? defaults.workflow;
  const phases = WORKFLOW_PHASES[workflow];
  const usualIn = (each: Workflow): Gate[] =>
    config ? configuredGates(each, config.user.values, config.project.values) : defaults.gates;
  const usual = usualIn(workflow);
  const gates = overrides.gates ?? usual;
  const mustAsk = (gate: Gate): boolean => gate === "merge" && (isRace || overrides.pr !== undefined);
  const asks = (gate: Gate): boolean => gates.includes(gate) || mustAsk(gate);
  const lands = (landOf(overrides) ?? defaults.land) === "pull_request" ? "opens a pull request" : "merges";

  function changeWorkflow(next: Workflow): void {
    // A draft has its gates spelt out. Unless someone chose them, they follow the workflow.
    const areUsual = Gate.options.every((gate) => gates.includes(gate) === usual.includes(gate));
    // Nobody has chosen about a gate that the form didn't show.
    const unseen = usualIn(next).filter((gate) => !phases.includes(gate) && !gates.includes(gate));
    onChange({ workflow: next, gates: areUsual ? undefined : [...gates, ...unseen] });
  }

  return (
    <>
      <div className="task-option">
        <h2>Workflow</h2>
        <div className="row wrap">
          <Choice look="plain" label="Workflow" value={workflow} options={WORKFLOW_OPTIONS} onChange={changeWorkflow} />
          {phases.includes("review") && (
            <Choice
              look="plain"
              label="Reviewer"
              icon={ScanEye}
              value={overrides.reviewer ?? defaults.reviewer ?? ""}
              options={[
                ...(defaults.reviewer ? [] : [{ value: "", label: "The same agent reviews" }]),
                ...agentOptions(project.agents).map((option) => ({ ...option, label: `${option.label} reviews` })),
              ]}
              onChange={(id) =>
                onChange({ reviewer: id || undefined, reviewer_profile: undefined, reviewer_model: undefined })
              }
            />
          )}
          <fieldset className="gates row wrap" aria-label="Gates">
            <span className="dim">Ask me to approve</span>
            {Gate.options
              .filter((gate) => phases.includes(gate))
              .map((gate) => (
                <label key={gate} className="row">
                  <input
                    type="checkbox"
                    checked={asks(gate)}
                    disabled={mustAsk(gate)}
                    onChange={({ target }) =>
                      onChange({ gates: target.checked ? [...gates, gate] : gates.filter((other) => other !== gate) })
                    }
                  />
                  the {gate}
                </label>
              ))}
          </fieldset>
        </div>
      </div>
      {phases.includes("merge") && !asks("merge") && (
        <Notice>This task {lands} as soon as its checks pass, without asking you.</Notice>
      )}
    </>
  );
}
