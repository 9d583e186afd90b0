import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { Overrides, ProjectInfo } from "../../engine/contract/operations.ts";
import { describeRunner, SANDBOX_OFFER } from "../../engine/contract/runner-wording.ts";
import { LOCAL, runnerOf, SANDBOX } from "../../engine/contract/runners.ts";
import type { Permissions } from "../../engine/contract/settings.ts";
import { iconOf, runnerLabel } from "../runners/runner-sign.tsx";
import { Button } from "../ui/button.tsx";
import { Choice } from "../ui/choice.tsx";

interface RunnerProps {
  settings: { runner?: string; permissions: Permissions };
  onChange: (more: Overrides) => void;
}

/** What a task on the runner gets, unless it says otherwise. */
export function usualPermissions({ runners, defaults }: ProjectInfo, runner: string): Permissions {
  return runners.find(({ name }) => name === runner)?.permissions ?? defaults.permissions;
}

export function RunnerField({
  project,
  settings,
  isDraft,
  onChange,
}: RunnerProps & { project: ProjectInfo; isDraft: boolean }): ReactNode {
  const runner = runnerOf(settings);
  const chosen = project.runners.find(({ name }) => name === runner);
  // A draft has its permissions spelt out. Unless someone chose them, they follow the runner.
  const follows = isDraft && settings.permissions === usualPermissions(project, runner);
  return (
    <div className="task-option">
      <h2>Runner</h2>
      <div className="row">
        <Choice
          look="plain"
          label="Runner"
          icon={iconOf(chosen)}
          value={runner}
          options={project.runners.map((each) => ({
            value: each.name,
            label: runnerLabel(each.name),
            hint: describeRunner(each),
          }))}
          onChange={(next) =>
            onChange({ runner: next, ...(follows && { permissions: usualPermissions(project, next) }) })
          }
        />
      </div>
    </div>
  );
}

/** For a task that is allowed everything, and would work on this machine unconfined. */
export function SandboxOffer({ settings, onChange }: RunnerProps): ReactNode {
  if (settings.permissions !== "all" || runnerOf(settings) !== LOCAL) return null;
  return (
    <div className="row wrap">
      <p className="subject dim">{SANDBOX_OFFER}</p>
      <Button icon={ShieldCheck} onClick={() => onChange({ runner: SANDBOX, permissions: "all" })}>
        Use the sandbox
      </Button>
    </div>
  );
}
