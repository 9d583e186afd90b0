import type { ReactNode } from "react";
import type { AgentInfo } from "../../engine/contract/agents.ts";
import type { TypedBudget } from "../../engine/contract/budget.ts";
import { DEFAULT_CONCURRENCY, type ConfigScope, type UserConfig } from "../../engine/contract/settings.ts";
import { PHASE_NAMES } from "../../engine/contract/wording.ts";
import { defaultGates } from "../../engine/contract/workflows.ts";
import { BudgetFields } from "../budget/budget-fields.tsx";
import { useOperation } from "../connection/queries.ts";
import {
  agentOptions,
  AT_LIMIT_OPTIONS,
  branchOptions,
  PERMISSION_OPTIONS,
  WORKFLOW_OPTIONS,
} from "../task/options.ts";
import { FallbackChoices } from "../task/waiting-fields.tsx";
import { Choice } from "../ui/choice.tsx";
import { ListField } from "../ui/list-field.tsx";
import { Field } from "./field.tsx";
import { ForgeSettings } from "./forge-settings.tsx";

/** A config as its form holds it: a number can be half typed. */
export interface TypedConfig extends Omit<UserConfig, "budget" | "concurrency"> {
  budget?: TypedBudget;
  concurrency?: number | string;
}

export const LISTS = [
  {
    key: "checks",
    title: "Checks",
    noun: "check",
    example: "npm test",
    about: "Commands that must pass before a change can merge.",
  },
  {
    key: "setup",
    title: "Setup",
    noun: "setup command",
    example: "npm ci",
    about: "Commands that prepare each new worktree.",
  },
  {
    key: "copy",
    title: "Files to copy",
    noun: "file",
    example: ".env",
    about: "Ignored files that each new worktree needs.",
  },
  {
    key: "teardown",
    title: "Teardown",
    noun: "teardown command",
    example: "docker compose down",
    about: "Commands that run before a worktree is removed.",
  },
  {
    key: "tests",
    title: "Tests",
    noun: "glob",
    example: "*.test.ts",
    about: "Where the tests are. Vibe then tries new ones without the change.",
  },
] as const;

const INSTRUCTED_PHASES = ["spec", "plan", "build", "review"] as const;
const UNSET = { value: "", label: "Automatic" } as const;

interface ConfigFieldsProps {
  scope: ConfigScope;
  config: TypedConfig;
  change: (more: TypedConfig) => void;
}

export function ConfigFields({ scope, config, change }: ConfigFieldsProps): ReactNode {
  const { data: project } = useOperation("project", {});
  return (
    <>
      <Field title="Agent" about="Who takes a new task, unless you choose another.">
        <Choice
          look="plain"
          label="Agent"
          value={config.agent ?? ""}
          options={[UNSET, ...agentOptions(project?.agents ?? [])]}
          onChange={(agent) => change({ agent: agent || undefined })}
        />
      </Field>
      {scope === "user" ? (
        <UserFields config={config} change={change} />
      ) : (
        <Field title="Base branch" about="Where runs start from, and merge into.">
          <Choice
            look="plain"
            label="Base branch"
            value={config.base ?? ""}
            options={[{ ...UNSET, label: "The one checked out" }, ...(project ? branchOptions(project) : [])]}
            onChange={(base) => change({ base: base || undefined })}
          />
        </Field>
      )}
      {LISTS.map(({ key, title, about, noun, example }) => (
        <Field key={key} title={title} about={about}>
          <ListField
            noun={noun}
            example={example}
            entries={config[key] ?? []}
            onChange={(entries) => change({ [key]: entries })}
          />
        </Field>
      ))}
      <Field title="Dev server" about="Serves the app on $PORT, for a run's preview.">
        <input
          className="input mono"
          aria-label="Dev server"
          placeholder="npm run dev -- --port $PORT"
          value={config.dev ?? ""}
          onChange={({ target }) => change({ dev: target.value || undefined })}
        />
      </Field>
      <Field title="Shell" about="Runs the checks, setup and dev server. By default, bash.">
        <input
          className="input mono"
          aria-label="Shell"
          placeholder="Automatic"
          value={config.shell ?? ""}
          onChange={({ target }) => change({ shell: target.value || undefined })}
        />
      </Field>
      <WorkflowSettings config={config} agents={project?.agents ?? []} change={change} />
    </>
  );
}

function UserFields({ config, change }: { config: TypedConfig; change: (more: TypedConfig) => void }): ReactNode {
  const gates = config.gates ?? defaultGates("full");
  const otherGates = gates.filter((gate) => gate !== "merge");
  return (
    <>
      <Field title="Permissions" about="A guard rail for what agents ask to do. It is not a sandbox.">
        <Choice
          look="plain"
          label="Permissions"
          value={config.permissions ?? "edits"}
          options={PERMISSION_OPTIONS}
          onChange={(permissions) => change({ permissions })}
        />
      </Field>
      <Field title="Merge gate" about="Without it, a change merges once its checks pass.">
        <label className="row">
          <input
            type="checkbox"
            checked={gates.includes("merge")}
            onChange={(event) => change({ gates: event.target.checked ? [...otherGates, "merge"] : otherGates })}
          />
          Ask me before merging
        </label>
      </Field>
      <ForgeSettings config={config} change={change} />
      <Field title="Runs at once" about="On this machine. Any more wait in a queue.">
        <input
          className="input"
          inputMode="numeric"
          aria-label="Runs at once"
          placeholder={String(DEFAULT_CONCURRENCY)}
          value={config.concurrency ?? ""}
          onChange={({ target }) =>
            change({
              concurrency: /^[1-9]\d{0,8}$/.test(target.value) ? Number(target.value) : target.value || undefined,
            })
          }
        />
      </Field>
      <Field title="At a usage limit" about="By default, a task from the window waits and one from the CLI pauses.">
        <Choice
          look="plain"
          label="At a usage limit"
          value={config.at_limit ?? ""}
          options={[UNSET, ...AT_LIMIT_OPTIONS]}
          onChange={(atLimit) => change({ at_limit: atLimit || undefined })}
        />
      </Field>
      <Field title="Fallback" about="Who takes over at a usage limit, in the order that you choose them.">
        <FallbackChoices
          names={config.fallback ?? []}
          onChange={(names) => change({ fallback: names.length > 0 ? names : undefined })}
        />
      </Field>
      <Field title="Editor" about="The command that opens a worktree.">
        <input
          className="input mono"
          aria-label="Editor"
          placeholder="code --new-window"
          value={config.editor ?? ""}
          onChange={({ target }) => change({ editor: target.value || undefined })}
        />
      </Field>
      <Field title="Terminal" about="Where an agent's own CLI opens: a terminal's name, or a command line.">
        <input
          className="input mono"
          aria-label="Terminal"
          placeholder="Automatic"
          value={config.terminal ?? ""}
          onChange={({ target }) => change({ terminal: target.value || undefined })}
        />
      </Field>
      <Field title="Notify" about="A command that gets JSON on stdin when a run needs you or ends.">
        <input
          className="input mono"
          aria-label="Notify"
          placeholder="~/bin/tell-my-phone"
          value={config.notify ?? ""}
          onChange={({ target }) => change({ notify: target.value || undefined })}
        />
      </Field>
    </>
  );
}

interface WorkflowSettingsProps {
  config: TypedConfig;
  agents: AgentInfo[];
  change: (more: TypedConfig) => void;
}

function WorkflowSettings({ config, agents, change }: WorkflowSettingsProps): ReactNode {
  function instruct(phase: (typeof INSTRUCTED_PHASES)[number], text: string): void {
    const entries = Object.entries({ ...config.instructions, [phase]: text }).filter(([, written]) => written);
    change({ instructions: entries.length > 0 ? Object.fromEntries(entries) : undefined });
  }
  return (
    <>
      <Field title="Workflow" about="The phases that a new task goes through.">
        <Choice
          look="plain"
          label="Workflow"
          value={config.workflow ?? ""}
          options={[UNSET, ...WORKFLOW_OPTIONS]}
          onChange={(workflow) => change({ workflow: workflow || undefined })}
        />
      </Field>
      <Field title="Reviewer" about="For the full workflow. By default, the agent that builds.">
        <Choice
          look="plain"
          label="Reviewer"
          value={config.reviewer ?? ""}
          options={[UNSET, ...agentOptions(agents)]}
          onChange={(id) =>
            change({ reviewer: id || undefined, reviewer_model: undefined, reviewer_profile: undefined })
          }
        />
      </Field>
      <Field title="Budget" about="A run pauses at a limit. A project can't raise yours.">
        <BudgetFields budget={config.budget} onChange={(budget) => change({ budget })} />
      </Field>
      <Field title="Instructions" about="Added to the agent's prompt in each phase.">
        <div className="instructions stack">
          {INSTRUCTED_PHASES.map((phase) => (
            <label key={phase} className="labelled">
              <small className="dim">{PHASE_NAMES[phase]}</small>
              <textarea
                className="input"
                aria-label={`${PHASE_NAMES[phase]} instructions`}
                value={config.instructions?.[phase] ?? ""}
                onChange={({ target }) => instruct(phase, target.value)}
              />
            </label>
          ))}
        </div>
      </Field>
    </>
  );
}
