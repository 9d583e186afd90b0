import { GitBranch, Shield, Sparkles, Trash2 } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { noticesFor, type Task } from "../../engine/contract/draft.ts";
import type { Entrant, Overrides, ProjectInfo } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import { MissingAgent } from "../agents/missing-agent.tsx";
import { BudgetFields } from "../budget/budget-fields.tsx";
import { CompareLink } from "../compare/race-parts.tsx";
import { useRunsOf } from "../compare/race.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, useOperation } from "../connection/queries.ts";
import { ActionButton } from "../run/action-button.tsx";
import { RunCommands } from "../run/run-commands.tsx";
import { useCommand } from "../state/commands.ts";
import { showRuns } from "../state/runs.ts";
import { forgetSaved, useSaved } from "../state/saved.ts";
import { Button } from "../ui/button.tsx";
import { Choice } from "../ui/choice.tsx";
import { fieldKeys } from "../ui/keys.tsx";
import { ListField, withoutBlanks } from "../ui/list-field.tsx";
import { Notice } from "../ui/states.tsx";
import { showDone } from "../ui/toasts.tsx";
import { EntrantChoices } from "./entrant-choices.tsx";
import { branchOptions, PERMISSION_OPTIONS } from "./options.ts";
import { PromptBox } from "./prompt-box.tsx";
import { Rivals } from "./rivals.tsx";
import { WorkflowFields } from "./workflow-fields.tsx";

export function TaskForm({ project, initial, draft }: { project: ProjectInfo; initial: Task; draft?: Run }): ReactNode {
  const prefix = `${draft?.uuid ?? "new"}/task/`;
  const [prompt, setPrompt] = useSaved(`${prefix}prompt`, initial.prompt);
  const [images, setImages] = useSaved(`${prefix}images`, initial.images);
  const [overrides, setOverrides] = useSaved(`${prefix}overrides`, initial.overrides);
  const [rivals, setRivals] = useSaved<Entrant[]>(`${prefix}rivals`, []);
  const isInRace = useRunsOf(draft?.task ?? 0).length > 1;
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.focus(), []);

  const settings = { ...project.defaults, ...overrides };
  const agent = project.agents.find(({ id }) => id === settings.agent);
  const change = (more: Overrides): void => setOverrides({ ...overrides, ...more });
  const isEmpty = prompt.trim() === "";

  async function store(isDraft: boolean): Promise<Run[]> {
    const { agent: _agent, profile: _profile, model: _model, ...shared } = overrides;
    const folder = settings.folder?.trim() || ".";
    const task = { ...shared, checks: shared.checks && withoutBlanks(shared.checks), folder, prompt, images };
    const own = entrantOf(overrides);
    if (draft) return [await seam.call("edit", { run: draft.id, ...task, ...own })];
    if (rivals.length === 0) return [await seam.call("create", { ...task, ...own, draft: isDraft })];
    return seam.call("race", { ...task, entrants: [own, ...rivals.map(entrantOf)], draft: isDraft });
  }

  async function submit(isDraft: boolean): Promise<void> {
    const runs = await store(isDraft);
    if (draft && !isDraft) await seam.call("start", { run: draft.id });
    forgetSaved(prefix);
    showRuns(runs);
    if (isDraft) showDone("Draft saved.");
  }
  const start = useAction(() => submit(false));
  const saveDraft = useAction(() => submit(true));
  const canSubmit = !isEmpty && !start.pending && !saveDraft.pending;
  useCommand("approve", "Start this task", canSubmit && start.run);

  return (
    <div className="page task">
      <div className="stack">
        <div className="row">
          <h1 className="grow">{draft ? `Draft ${draft.id}` : "What should the agent do?"}</h1>
          {draft && <CompareLink run={draft} />}
        </div>
        {isInRace && <p className="dim">This is one run of a race. An edit here leaves the others as they are.</p>}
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
          <EntrantChoices project={project} entrant={overrides} onChange={change} />
          <Choice
            label="Base branch"
            icon={GitBranch}
            value={settings.base ?? ""}
            options={branchOptions(project)}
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
        {noticesFor(project, settings.base).map((notice) => (
          <Notice key={notice}>{notice}</Notice>
        ))}
        <MissingAgent agents={project.agents} chosen={agent} />
        {agent?.scripted && (
          <small className="dim">
            {agent.name} follows a script, and can only do the sample project's task. For any other, choose a real
            agent.
          </small>
        )}
        <div className="task-options stack">
          <WorkflowFields
            project={project}
            overrides={overrides}
            isRace={isInRace || rivals.length > 0}
            onChange={change}
          />
          {!draft && (
            <div className="task-option">
              <h2>Race</h2>
              <Rivals project={project} agent={settings.agent} rivals={rivals} onChange={setRivals} />
            </div>
          )}
          <div className="task-option">
            <h2>Folder</h2>
            <input
              className="input"
              aria-label="Folder"
              title="The agent is told that the task is about this folder. It can still change any other."
              placeholder="The whole project, or a part such as packages/app"
              spellCheck={false}
              value={settings.folder ?? ""}
              onChange={({ target }) => change({ folder: target.value })}
            />
          </div>
          <div className="task-option">
            <h2>{rivals.length > 0 ? "Budget, each" : "Budget"}</h2>
            <BudgetFields
              budget={overrides.budget}
              fallback={project.defaults.budget}
              onChange={(budget) => change({ budget })}
            />
          </div>
        </div>
        <Checks checks={settings.checks} setup={project.defaults.setup} onChange={(checks) => change({ checks })} />
        <div className="task-actions row wrap">
          {draft && <ActionButton run={draft} action="discard" look="quiet" icon={Trash2} />}
          {/* The form has the budget's fields. */}
          {draft && <RunCommands run={draft} except="budget" />}
          <span className="grow" />
          <Button disabled={!canSubmit} busy={saveDraft.pending} onClick={() => saveDraft.run()}>
            {draft ? "Save draft" : "Save as draft"}
          </Button>
          <Button
            look="primary"
            command="approve"
            data-action={draft && "start"}
            disabled={!canSubmit}
            busy={start.pending}
            onClick={() => start.run()}
          >
            {rivals.length > 0 ? `Start ${rivals.length + 1} runs` : "Start"}
          </Button>
        </div>
      </div>
    </div>
  );
}

function entrantOf({ agent, profile, model }: Entrant): Entrant {
  return { agent, profile, model: model?.trim() || undefined };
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
