import { Bot, Cpu, GitBranch, Shield, Sparkles, Trash2 } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import type { AgentInfo, NewImage, Overrides, ProjectInfo } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, useOperation } from "../connection/queries.ts";
import { useDiscard } from "../run/actions.ts";
import { useCommand } from "../state/commands.ts";
import { showRun } from "../state/runs.ts";
import { forgetSaved, useSaved } from "../state/saved.ts";
import { Button } from "../ui/button.tsx";
import { Choice } from "../ui/choice.tsx";
import { fieldKeys, focusOnMount } from "../ui/keys.tsx";
import { ListField, withoutBlanks } from "../ui/list-field.tsx";
import { Notice } from "../ui/states.tsx";
import { showDone } from "../ui/toasts.tsx";
import { agentOptions, branchOptions, PERMISSION_OPTIONS } from "./options.ts";
import { PromptBox } from "./prompt-box.tsx";

export interface Task {
  prompt: string;
  images: NewImage[];
  overrides: Overrides;
}

const DEFAULT_MODEL = "";
/** No model's name begins with a space. */
const OTHER_MODEL = " other";

export function TaskForm({ project, initial, draft }: { project: ProjectInfo; initial: Task; draft?: Run }): ReactNode {
  const prefix = `${draft?.uuid ?? "new"}/task/`;
  const [prompt, setPrompt] = useSaved(`${prefix}prompt`, initial.prompt);
  const [images, setImages] = useSaved(`${prefix}images`, initial.images);
  const [overrides, setOverrides] = useSaved(`${prefix}overrides`, initial.overrides);
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.focus(), []);

  const settings = { ...project.defaults, ...overrides };
  const agent = project.agents.find(({ id }) => id === settings.agent);
  const change = (more: Overrides): void => setOverrides({ ...overrides, ...more });
  const isEmpty = prompt.trim() === "";

  async function submit(isDraft: boolean): Promise<void> {
    const task = {
      ...overrides,
      model: overrides.model?.trim() || undefined,
      checks: overrides.checks && withoutBlanks(overrides.checks),
      prompt,
      images,
    };
    const run = draft
      ? await seam.call("edit", { run: draft.id, ...task })
      : await seam.call("create", { ...task, draft: isDraft });
    if (draft && !isDraft) await seam.call("start", { run: draft.id });
    forgetSaved(prefix);
    showRun(run);
    if (isDraft) showDone("Draft saved.");
  }
  const start = useAction(() => submit(false));
  const saveDraft = useAction(() => submit(true));
  const canSubmit = !isEmpty && !start.pending && !saveDraft.pending;
  useCommand("approve", "Start this task", canSubmit && start.run);

  return (
    <div className="page task">
      <div className="stack">
        <h1>{draft ? `Draft ${draft.id}` : "What should the agent do?"}</h1>
        {project.problems.map((problem) => (
          <Notice key={problem}>{problem}</Notice>
        ))}
        <PromptBox
          label="Task"
          placeholder="Describe the change. Type @ to point at a file, or paste an image."
          field={field}
          text={prompt}
          onText={setPrompt}
          images={images}
          onImages={setImages}
          onKeyDown={fieldKeys(() => canSubmit && start.run())}
        >
          <Choice
            label="Agent"
            icon={Bot}
            value={settings.agent ?? ""}
            options={agentOptions(project.agents)}
            onChange={(id) => change({ agent: id, model: undefined })}
          />
          <ModelChoice key={agent?.id} agent={agent} model={settings.model} onChange={(model) => change({ model })} />
          <Choice
            label="Base branch"
            icon={GitBranch}
            value={settings.base ?? ""}
            options={branchOptions(project.branches)}
            onChange={(base) => change({ base })}
          />
          <Choice
            label="Permissions"
            icon={Shield}
            value={settings.permissions}
            options={PERMISSION_OPTIONS}
            onChange={(permissions) => change({ permissions })}
          />
        </PromptBox>
        {agent?.installed === false && (
          <Notice>{agent.name} is not installed. Install it, or choose another agent.</Notice>
        )}
        {agent?.scripted && (
          <small className="dim">
            {agent.name} follows a script, and can only do the sample project's task. For any other, choose a real
            agent.
          </small>
        )}
        {!settings.gates.includes("merge") && (
          <Notice>This task merges as soon as its checks pass, without asking you.</Notice>
        )}
        <Checks checks={settings.checks} setup={project.defaults.setup} onChange={(checks) => change({ checks })} />
        <div className="row wrap">
          {draft && <DiscardDraft draft={draft} />}
          <span className="grow" />
          <Button disabled={!canSubmit} busy={saveDraft.pending} onClick={() => saveDraft.run()}>
            {draft ? "Save draft" : "Save as draft"}
          </Button>
          <Button
            look="primary"
            command="approve"
            disabled={!canSubmit}
            busy={start.pending}
            onClick={() => start.run()}
          >
            Start
          </Button>
        </div>
      </div>
    </div>
  );
}

interface ModelChoiceProps {
  agent: AgentInfo | undefined;
  model: string | undefined;
  onChange: (model: string | undefined) => void;
}

/** An agent's models are known only once it has run, so a name can also be typed. */
function ModelChoice({ agent, model = DEFAULT_MODEL, onChange }: ModelChoiceProps): ReactNode {
  const known = [
    { value: DEFAULT_MODEL, label: "Default model" },
    ...(agent?.models ?? []).map(({ id, name }) => ({ value: id, label: name })),
  ];
  const [askedToType, setAskedToType] = useState(false);
  const isTyped = askedToType || !known.some(({ value }) => value === model);
  function choose(value: string): void {
    setAskedToType(value === OTHER_MODEL);
    onChange(value.trim() === value && value ? value : undefined);
  }
  return (
    <>
      <Choice
        label="Model"
        icon={Cpu}
        value={isTyped ? OTHER_MODEL : model}
        options={[...known, { value: OTHER_MODEL, label: "Another model" }]}
        onChange={choose}
      />
      {isTyped && (
        <input
          ref={askedToType ? focusOnMount : undefined}
          className="input mono model"
          aria-label="Model name"
          placeholder="model name"
          value={model}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </>
  );
}

function Checks({
  checks,
  setup,
  onChange,
}: {
  checks: string[];
  setup: string[];
  onChange: (checks: string[]) => void;
}): ReactNode {
  const proposed = useOperation("propose", {}, { enabled: checks.length === 0 }).data?.checks ?? [];
  return (
    <section className="task-checks stack" aria-label="Checks">
      <div>
        <h2>Checks</h2>
        <p className="dim">
          {checks.length > 0
            ? "These must pass before the change can merge. A failure goes back to the agent."
            : "None yet, so nothing will test the agent's work before you review it."}
        </p>
      </div>
      <div className={checks.length > 0 ? undefined : "row wrap"}>
        <ListField noun="check" example="npm test" entries={checks} onChange={onChange} />
        {checks.length === 0 && proposed.length > 0 && (
          <Button look="quiet" icon={Sparkles} onClick={() => onChange(proposed)}>
            Use <code className="clip">{proposed.join(", ")}</code>
          </Button>
        )}
      </div>
      {setup.length > 0 && (
        <p className="dim">
          Before the agent starts, the project's setup runs: <code className="verbatim">{setup.join("; ")}</code>
        </p>
      )}
    </section>
  );
}

function DiscardDraft({ draft }: { draft: Run }): ReactNode {
  const discard = useDiscard(draft);
  return (
    <Button look="quiet" icon={Trash2} onClick={() => discard.run()}>
      Discard draft
    </Button>
  );
}
