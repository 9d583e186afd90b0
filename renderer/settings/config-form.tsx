import { Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import type { AgentInfo } from "../../engine/contract/agents.ts";
import { DEFAULT_CONCURRENCY, type ConfigScope, type UserConfig } from "../../engine/contract/settings.ts";
import { PHASE_NAMES } from "../../engine/contract/wording.ts";
import { defaultGates } from "../../engine/contract/workflows.ts";
import { BudgetFields } from "../budget/budget-fields.tsx";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction, useOperation } from "../connection/queries.ts";
import { useCommand } from "../state/commands.ts";
import { useSaved } from "../state/saved.ts";
import { shortPath } from "../state/window.ts";
import { agentOptions, branchOptions, PERMISSION_OPTIONS, WORKFLOW_OPTIONS } from "../task/options.ts";
import { Button } from "../ui/button.tsx";
import { Choice } from "../ui/choice.tsx";
import { ListField, withoutBlanks } from "../ui/list-field.tsx";
import { Notice } from "../ui/states.tsx";
import { showDone } from "../ui/toasts.tsx";
import { Field } from "./field.tsx";

const LISTS = [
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
] as const;

const INSTRUCTED_PHASES = ["spec", "plan", "build", "review"] as const;
const PURPOSES = { project: "Commit it to share these with your team.", user: "A project's own settings come first." };
const UNSET = { value: "", label: "Automatic" } as const;
const NO_EDITS: UserConfig = {};

interface ConfigFormProps {
  scope: ConfigScope;
  file: string;
  values: UserConfig;
  problem: string | null;
}

export function ConfigForm({ scope, file, values, problem }: ConfigFormProps): ReactNode {
  const { data: project } = useOperation("project", {});
  const [edits, setEdits] = useSaved(`settings/${scope}`, NO_EDITS);
  const config = { ...values, ...edits };
  const change = (more: UserConfig): void => setEdits({ ...edits, ...more });
  const isEdited = Object.keys(edits).length > 0;

  const save = useAction(async () => {
    await seam.call("configure", { scope, values: storable(edits) });
    await refreshProject();
    setEdits(undefined);
    showDone("Settings saved. They apply to new runs.");
  });
  const suggest = useAction(async () => {
    const proposal = await seam.call("propose", {});
    const gaps = LISTS.filter(({ key }) => !config[key]?.length && proposal[key].length > 0);
    if (gaps.length > 0) change(Object.fromEntries(gaps.map(({ key }) => [key, proposal[key]])));
    else showDone("The project's files suggest nothing more.");
  });
  useCommand("approve", "Save settings", isEdited && save.run);

  if (problem)
    return (
      <div className="about">
        <Notice
          action={
            <Button look="quiet" onClick={() => void refreshProject()}>
              Read again
            </Button>
          }
        >
          {problem}
        </Notice>
      </div>
    );
  return (
    <>
      <p className="about dim">
        Kept in <code className="verbatim">{scope === "project" ? ".vibe/config.json" : shortPath(file)}</code>.{" "}
        {PURPOSES[scope]}
      </p>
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
      <Field title="Shell" about="Runs the checks and setup. By default, bash.">
        <input
          className="input mono"
          aria-label="Shell"
          placeholder="Automatic"
          value={config.shell ?? ""}
          onChange={({ target }) => change({ shell: target.value || undefined })}
        />
      </Field>
      <WorkflowSettings config={config} agents={project?.agents ?? []} change={change} />
      <div className="save-bar row wrap">
        {scope === "project" && (
          <Button look="quiet" icon={Sparkles} busy={suggest.pending} onClick={() => suggest.run()}>
            Suggest from the project's files
          </Button>
        )}
        <span className="grow" />
        {isEdited && <Button onClick={() => setEdits(undefined)}>Undo edits</Button>}
        <Button look="primary" command="approve" disabled={!isEdited} busy={save.pending} onClick={() => save.run()}>
          Save
        </Button>
      </div>
    </>
  );
}

function UserFields({ config, change }: { config: UserConfig; change: (more: UserConfig) => void }): ReactNode {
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
      <Field title="Runs at once" about="Any more wait in a queue.">
        <input
          className="input"
          type="number"
          min={1}
          aria-label="Runs at once"
          placeholder={String(DEFAULT_CONCURRENCY)}
          value={config.concurrency ?? ""}
          onChange={({ target }) => change({ concurrency: target.value ? target.valueAsNumber : undefined })}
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
    </>
  );
}

interface WorkflowSettingsProps {
  config: UserConfig;
  agents: AgentInfo[];
  change: (more: UserConfig) => void;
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

/** Null removes a key from the file. An empty `gates` is kept, since it means something. */
function storable(edits: UserConfig): Record<string, unknown> {
  const values: Record<string, unknown> = Object.fromEntries(
    Object.entries(edits).map(([key, value]) => [key, value ?? null]),
  );
  for (const { key } of LISTS.filter((list) => list.key in edits)) {
    const entries = withoutBlanks(edits[key] ?? []);
    values[key] = entries.length > 0 ? entries : null;
  }
  return values;
}
