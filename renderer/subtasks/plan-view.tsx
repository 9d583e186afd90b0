import { Pencil, Plus, Trash2 } from "lucide-react";
import { useId, useState, type ReactNode } from "react";
import { LIMITS } from "../../engine/contract/limits.ts";
import { agentsOn } from "../../engine/contract/runners.ts";
import { readPlan, withSubtasks, wordsOfPlan, type PlannedSubtask } from "../../engine/contract/split-plan.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { Markdown } from "../code/markdown.tsx";
import { useAgentNames, useOperation } from "../connection/queries.ts";
import { agentOptions } from "../task/options.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Choice, Choices } from "../ui/choice.tsx";
import { focusOnMount } from "../ui/keys.tsx";
import { Graph } from "./graph.tsx";
import { layOut } from "./layout.ts";
import { typedSubtasks, withBlank, without } from "./plan-edits.ts";

const BOX_HEIGHT = 32;

interface PlanViewProps {
  text: string;
  /** Whether the text came from `onText`. */
  isEdited?: boolean;
  /** Where the subtasks are to work, which decides the agents that they can have. */
  runner?: string;
  /** With it, the list can be edited, one subtask at a time. */
  onText?: (text: string) => void;
}

/** A split run's plan: its words, its graph, and each subtask with its whole prompt. */
export function PlanView({ text, isEdited, runner, onText }: PlanViewProps): ReactNode {
  const prefix = useId();
  const [chosen, setChosen] = useState<string>();
  const plan = isEdited ? { subtasks: typedSubtasks(text) } : readPlan(text);
  if ("problem" in plan) return <Markdown text={text} />;
  const { subtasks } = plan;
  const open = chosen ?? subtasks[0]?.id;
  const words = wordsOfPlan(text);
  const change = (next: PlannedSubtask[]): void => onText?.(withSubtasks(text, next));

  function add(): void {
    const next = withBlank(subtasks);
    setChosen(next.at(-1)?.id);
    change(next);
  }

  return (
    <div className="plan stack">
      {words && <Markdown text={words} />}
      <Graph label="The order of the subtasks" layout={layOut(subtasks, BOX_HEIGHT)} boxHeight={BOX_HEIGHT}>
        {(subtask) => (
          <button
            type="button"
            className="subtask row"
            title={revealHidden(subtask.title)}
            onClick={() => document.getElementById(prefix + subtask.id)?.focus()}
          >
            <span className="dim fixed">{subtasks.indexOf(subtask) + 1}</span>
            <span className="clip">{nameOf(subtask)}</span>
          </button>
        )}
      </Graph>
      <ol className="panels" aria-label="Subtasks">
        {subtasks.map((subtask, index) => (
          <li key={subtask.id} id={prefix + subtask.id} aria-label={`Subtask ${index + 1}`} tabIndex={-1}>
            <span className="dim">{index + 1}</span>
            {onText && subtask.id === open ? (
              <Fields
                runner={runner}
                subtask={subtask}
                all={subtasks}
                takesFocus={subtask.id === chosen}
                onChange={change}
              />
            ) : (
              <Entry subtask={subtask} all={subtasks} onEdit={onText && (() => setChosen(subtask.id))} />
            )}
          </li>
        ))}
      </ol>
      {onText && (
        <div className="row">
          <Button icon={Plus} disabled={subtasks.length >= LIMITS.subtasks} onClick={add}>
            Add a subtask
          </Button>
          {subtasks.length >= LIMITS.subtasks && <small className="dim">A plan has {LIMITS.subtasks} at most.</small>}
        </div>
      )}
    </div>
  );
}

function nameOf({ title }: PlannedSubtask): string {
  return revealHidden(title.trim()) || "Untitled";
}

interface EntryProps {
  subtask: PlannedSubtask;
  all: PlannedSubtask[];
}

function Entry({ subtask, all, onEdit }: EntryProps & { onEdit?: () => void }): ReactNode {
  const agentName = useAgentNames();
  const before = all.flatMap((other, index) => (subtask.after.includes(other.id) ? index + 1 : []));
  return (
    <div className="stack">
      <div className="row wrap">
        <h3 className="subject verbatim">{nameOf(subtask)}</h3>
        <small className="dim">
          {before.length > 0 ? `After ${before.join(", ")}` : "Starts at once"}
          {subtask.agent && ` · ${revealHidden(agentName(subtask.agent))}`}
        </small>
        {onEdit && (
          <Button look="quiet" icon={Pencil} onClick={onEdit}>
            Edit
          </Button>
        )}
      </div>
      <p className="dim verbatim">{revealHidden(subtask.prompt.replaceAll("\r\n", "\n"))}</p>
    </div>
  );
}

function Fields({
  subtask,
  all,
  runner,
  takesFocus,
  onChange,
}: EntryProps & { runner?: string; takesFocus: boolean; onChange: (all: PlannedSubtask[]) => void }): ReactNode {
  const agents = agentsOn({ runner }, useOperation("project", {}, { version: "kept" }).data?.agents ?? []);
  const change = (more: Partial<PlannedSubtask>): void =>
    onChange(all.with(all.indexOf(subtask), { ...subtask, ...more }));
  const others = all
    .map((other, index) => ({ value: other.id, label: `${index + 1}. ${nameOf(other)}` }))
    .filter(({ value }) => value !== subtask.id);
  return (
    <div className="stack">
      <div className="row">
        <input
          ref={takesFocus ? focusOnMount : undefined}
          className="input"
          aria-label="Title"
          placeholder="Title"
          maxLength={200}
          value={subtask.title}
          onChange={({ target }) => change({ title: target.value })}
        />
        <IconButton icon={Trash2} label="Remove this subtask" onClick={() => onChange(without(all, subtask))} />
      </div>
      <textarea
        className="input"
        aria-label="Prompt"
        placeholder="What its agent is to do"
        value={subtask.prompt}
        onChange={({ target }) => change({ prompt: target.value })}
      />
      <div className="row wrap">
        <Choices
          label="Waits for"
          lead="After"
          none="Starts at once"
          values={subtask.after}
          options={others}
          onChange={(after) => change({ after })}
        />
        <Choice
          look="plain"
          label="Agent"
          value={subtask.agent ?? ""}
          options={[{ value: "", label: "The task's agent" }, ...agentOptions(agents.filter((each) => each.installed))]}
          onChange={(agent) => change({ agent: agent || undefined })}
        />
        <span className="grow" />
        <code className="dim clip" title="Its id in the plan">
          {revealHidden(subtask.id)}
        </code>
      </div>
    </div>
  );
}
