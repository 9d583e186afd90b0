import { MessageCircleQuestion, Shield, Sparkles, Trash2 } from "lucide-react";
import { useEffect, useRef, type ReactNode } from "react";
import { noticesFor } from "../../engine/contract/draft.ts";
import type { ProjectInfo } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import { agentsOn, isRemote, runnerOf } from "../../engine/contract/runners.ts";
import { MissingAgent } from "../agents/missing-agent.tsx";
import { BudgetFields } from "../budget/budget-fields.tsx";
import { CompareLink } from "../compare/race-parts.tsx";
import { useRunsOf } from "../compare/race.ts";
import { seam } from "../connection/bridge.ts";
import { queryClient, useAction, useOperation } from "../connection/queries.ts";
import { ActionButton } from "../run/action-button.tsx";
import { RunCommands } from "../run/run-commands.tsx";
import { RepeatButton } from "../schedules/repeat-button.tsx";
import { useCommand } from "../state/commands.ts";
import { remainderOf } from "../state/edits.ts";
import { newTaskPrefix } from "../state/new-task-slot.ts";
import { showRuns } from "../state/runs.ts";
import { useEdits } from "../state/use-edits.ts";
import { Button } from "../ui/button.tsx";
import { Choice } from "../ui/choice.tsx";
import { ClashNotice } from "../ui/clash-notice.tsx";
import { fieldKeys } from "../ui/keys.tsx";
import { ListField } from "../ui/list-field.tsx";
import { UnsavedMark } from "../ui/marks.tsx";
import { Notice } from "../ui/states.tsx";
import { showDone } from "../ui/toasts.tsx";
import { BaseChoice } from "./base-choice.tsx";
import { EntrantChoices, useProfiles } from "./entrant-choices.tsx";
import { ForgeFields } from "./forge-fields.tsx";
import { rememberChoices, rememberRunner, useLastChoices } from "./last-choices.ts";
import { permissionOptions } from "./options.ts";
import { OptionFields, OriginFields } from "./origin-fields.tsx";
import { PromptBox } from "./prompt-box.tsx";
import { Rivals } from "./rivals.tsx";
import { RunnerField, SandboxOffer, usualPermissions } from "./runner-fields.tsx";
import {
  askQuestion,
  BLANK_TASK,
  createRuns,
  draftQuery,
  editDraft,
  startsLater,
  taskOf,
  type TaskValues,
} from "./task-values.ts";
import { WaitingFields } from "./waiting-fields.tsx";
import { WorkflowFields } from "./workflow-fields.tsx";

export interface TaskFormProps {
  project: ProjectInfo;
  /** The draft as it is saved, or a blank task. */
  stored: TaskValues;
  draft?: Run;
  /** What had the focus when the screen was asked for. */
  opener: Element | null;
}

export function TaskForm({ project, stored, draft, opener }: TaskFormProps): ReactNode {
  const prefix = draft ? `${draft.uuid}/edit/` : newTaskPrefix();
  const form = useEdits(prefix, stored);
  const { change } = form;
  const last = useLastChoices(project, { ...form.values, profile: useProfiles(project, form.values).chosen });
  const values = draft ? form.values : { ...last, ...form.values };
  const { prompt, images, rivals, budget, ...overrides } = values;
  const isInRace = useRunsOf(draft?.task ?? 0).length > 1;
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    // The user may have begun to type elsewhere while the form was loading.
    if (document.activeElement === opener || !document.activeElement?.matches(":read-write")) field.current?.focus();
  }, [opener]);

  const runner = overrides.runner ?? runnerOf(project.defaults);
  const settings = { ...project.defaults, permissions: usualPermissions(project, runner), ...overrides };
  const there = { ...project, agents: agentsOn({ runner }, project.agents) };
  const agent = project.agents.find(({ id }) => id === settings.agent);

  function clear(): void {
    form.noteSaved(BLANK_TASK);
    change((latest) => ({ prompt: remainderOf(latest.prompt, prompt), images: remainderOf(latest.images, images) }));
  }

  async function create(making: Promise<Run[]>): Promise<void> {
    const runs = await making;
    if (runs[0]) {
      void rememberChoices(runs[0], project);
      rememberRunner(runs[0], project);
    }
    clear();
    // The user may have gone elsewhere meanwhile.
    if (field.current) showRuns(runs);
  }

  async function submit(isDraft: boolean): Promise<void> {
    if (draft) {
      const saved = await editDraft(values, project, draft);
      form.noteSaved((await queryClient.fetchQuery(draftQuery(saved))).values);
      if (!isDraft) await seam.call("start", { run: draft.id });
    } else {
      await create(createRuns(values, project, isDraft));
    }
    if (isDraft) showDone("Draft saved.");
  }
  const start = useAction(() => submit(false), prefix);
  const saveDraft = useAction(() => submit(true), prefix);
  const ask = useAction(() => create(askQuestion(values, project).then((run) => [run])), prefix);
  const isSaving = start.pending || saveDraft.pending || ask.pending;
  const hasTopic = Boolean(values.issue ?? values.pr);
  const canSubmit = (prompt.trim() !== "" || images.length > 0 || hasTopic) && form.clashes.length === 0 && !isSaving;
  useCommand("approve", "Start this task", canSubmit && start.run);
  const canAsk = canSubmit && !draft && rivals.length === 0 && !startsLater(values);
  useCommand("ask", "Ask this as a question", canAsk && ask.run);

  return (
    <div className="page task">
      <div className="stack">
        <div className="row">
          <h1>{draft ? `Draft ${draft.id}` : "What should the agent do?"}</h1>
          {draft && form.edited.length > 0 && <UnsavedMark />}
          <span className="grow" />
          {draft && <CompareLink run={draft} />}
        </div>
        {isInRace && <p className="dim">This is one run of a race. An edit here leaves the others as they are.</p>}
        {project.problems.map((problem) => (
          <Notice key={problem}>{problem}</Notice>
        ))}
        <PromptBox
          label="Task"
          placeholder={
            hasTopic
              ? `Anything to add? The agent gets the ${values.issue ? "issue" : "pull request"} and its comments.`
              : "Describe a change, or ask a question. Type @ for a file, / for a command, or paste an image."
          }
          field={field}
          text={prompt}
          onText={(text) => change({ prompt: text })}
          images={images}
          onImages={(next) => change((latest) => ({ images: next(latest.images) }))}
          files={{ base: settings.with_changes ? undefined : settings.base }}
          agent={settings.agent}
          onKeyDown={fieldKeys(() => canSubmit && start.run())}
        >
          <EntrantChoices project={there} entrant={overrides} onChange={change} />
          {!values.pr && <BaseChoice project={project} settings={settings} draft={draft} onChange={change} />}
          <Choice
            label="Permissions"
            icon={Shield}
            value={settings.permissions}
            options={permissionOptions(runner)}
            onChange={(permissions) => change({ permissions })}
          />
        </PromptBox>
        <SandboxOffer settings={settings} onChange={change} />
        {noticesFor(project, settings.base, settings.with_changes).map((notice) => (
          <Notice key={notice}>{notice}</Notice>
        ))}
        {!isRemote(runner) && <MissingAgent agents={project.agents} chosen={agent} />}
        {agent?.scripted && (
          <small className="dim">
            {agent.name} follows a script, and can only do the sample project's task. For any other, choose a real
            agent.
          </small>
        )}
        <div className="task-options stack">
          <ForgeFields project={project} overrides={overrides} onChange={change} />
          <WorkflowFields
            project={there}
            overrides={overrides}
            isRace={isInRace || rivals.length > 0}
            onChange={change}
          />
          <RunnerField project={project} settings={settings} isDraft={draft !== undefined} onChange={change} />
          {agent && <OptionFields agent={agent} overrides={overrides} onChange={change} />}
          <OriginFields project={project} overrides={overrides} onChange={change} />
          {!draft && (!values.pr || rivals.length > 0) && (
            <div className="task-option">
              <h2>Race</h2>
              <Rivals
                project={there}
                agent={settings.agent}
                rivals={rivals}
                onChange={(next) => change({ rivals: next })}
              />
            </div>
          )}
          <WaitingFields project={project} overrides={overrides} draft={draft} onChange={change} />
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
              budget={budget}
              fallback={project.defaults.budget}
              onChange={(next) => change({ budget: next })}
            />
          </div>
        </div>
        <Checks checks={settings.checks} setup={project.defaults.setup} onChange={(checks) => change({ checks })} />
        <div className="task-actions row wrap">
          {!isSaving && <ClashNotice what="this draft" form={form} stored={stored} />}
          {draft && <ActionButton run={draft} action="discard" look="quiet" icon={Trash2} />}
          {/* The form has the budget's fields. */}
          {draft && <RunCommands run={draft} except="budget" />}
          {!draft && (
            <RepeatButton
              values={values}
              taskOf={() => taskOf(values, project)}
              disabled={!canSubmit || startsLater(values)}
              onAdded={clear}
            />
          )}
          <span className="grow" />
          <Button disabled={!canSubmit} busy={saveDraft.pending} onClick={() => saveDraft.run()}>
            {draft ? "Save draft" : "Save as draft"}
          </Button>
          {!draft && (
            <Button
              icon={MessageCircleQuestion}
              title="The agent reads your checkout as it is now, and answers. It changes nothing."
              disabled={!canAsk}
              busy={ask.pending}
              onClick={() => ask.run()}
            >
              Ask
            </Button>
          )}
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
