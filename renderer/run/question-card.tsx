import type { ReactNode } from "react";
import { optionsOf, type QuestionField } from "../../engine/contract/questions.ts";
import type { Approval, Run } from "../../engine/contract/run.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { runCommand, useCommand } from "../state/commands.ts";
import { useSaved } from "../state/saved.ts";
import { isSettled } from "../state/settling.ts";
import { ActionButton } from "./action-button.tsx";
import { answering, useActionCommand } from "./actions.ts";
import { Card, type ApprovalProps } from "./card.tsx";

interface Choice {
  values: string[];
  /** The person's own words. */
  text: string;
}

/** A heading is cut where it doesn't fit. */
const HEADING_CHARS = 44;

const NOTHING: Choice = { values: [], text: "" };
const NO_CHOICES: Record<string, Choice> = {};

interface QuestionForm {
  inputs: ReactNode;
  answers: string[][];
  canAnswer: boolean;
  /** For when the answers have been sent. */
  forget: () => void;
}

export function useQuestionForm(run: Run, approval: Approval): QuestionForm {
  const { fields = [] } = approval;
  // Kept by the question's words, so that they are still there if the agent is restarted and asks again.
  const [choices, setChoices] = useSaved(`${run.uuid}/answers`, NO_CHOICES);
  const keyOf = (field: QuestionField): string => JSON.stringify([approval.title, field]);
  const choiceOf = (field: QuestionField): Choice => choices[keyOf(field)] ?? NOTHING;
  const answers = fields.map(choiceOf).map(({ values, text }) => [...values, text.trim()].filter(Boolean));
  const isAnswered = fields.every(({ required }, index) => !required || answers[index]?.length);
  const canAnswer = isAnswered && (fields.length === 0 || answers.flat().length > 0);
  const inputs = fields.map((field) => (
    <Field
      key={field.name}
      field={field}
      isOnly={fields.length === 1}
      choice={choiceOf(field)}
      onChange={(choice) => setChoices((latest) => ({ ...latest, [keyOf(field)]: choice }))}
    />
  ));
  return { inputs, answers, canAnswer, forget: () => setChoices(undefined) };
}

export function QuestionCard({ run, approval }: ApprovalProps): ReactNode {
  const { inputs, answers, canAnswer, forget } = useQuestionForm(run, approval);
  const target = { run: run.id, approval: approval.id };
  const scope = answering(run, approval.id);
  const answer = useAction(async () => {
    await seam.call("answer", { ...target, answers });
    forget();
  }, scope);
  const skip = useAction(() => seam.call("reject", target), scope);
  useActionCommand(run, "answer", canAnswer && answer.run);
  useActionCommand(run, "reject", skip.run);
  useCommand("approve", "Send the answer", canAnswer && (() => isSettled() && runCommand("answer")));

  const question = revealHidden(approval.title);
  const isBrief = question.length <= HEADING_CHARS && !question.includes("\n");
  const others = run.approvals.length - 1;
  return (
    <Card
      title={isBrief ? question : "The agent has a question"}
      tone="asking"
      aside={others > 0 && <small className="dim fixed">{others} more waiting</small>}
    >
      <div className="question stack">
        {!isBrief && <p className="verbatim">{question}</p>}
        {inputs}
      </div>
      <div className="row wrap">
        <ActionButton
          run={run}
          action="answer"
          look="primary"
          command="approve"
          disabled={!canAnswer}
          busy={answer.pending}
        />
        <ActionButton run={run} action="reject" busy={skip.pending} />
      </div>
    </Card>
  );
}

interface FieldProps {
  field: QuestionField;
  /** The question itself then says what is asked. */
  isOnly: boolean;
  choice: Choice;
  onChange: (choice: Choice) => void;
}

function Field({ field, isOnly, choice: { values, text }, onChange }: FieldProps): ReactNode {
  const options = optionsOf(field);
  const isMany = field.type === "choices";
  const title = revealHidden(field.title);
  function toggle(value: string): void {
    if (isMany)
      onChange({
        values: values.includes(value) ? values.filter((other) => other !== value) : [...values, value],
        text,
      });
    else onChange({ values: [value], text: "" });
  }
  return (
    <fieldset className="stack" aria-label={title}>
      {(!isOnly || options.length === 0 || field.description) && (
        <p className="verbatim">
          <strong>{title}</strong> <span className="dim">{revealHidden(field.description ?? "")}</span>
        </p>
      )}
      {options.map(({ value, label, description }) => (
        <label key={value} className="option">
          <input
            type={isMany ? "checkbox" : "radio"}
            name={field.name}
            checked={values.includes(value)}
            onChange={() => toggle(value)}
          />
          <span className="grow verbatim">
            {revealHidden(label)}
            {description && <small className="dim">{revealHidden(description)}</small>}
          </span>
        </label>
      ))}
      {(options.length === 0 || field.other) && (
        <input
          className="input"
          aria-label={options.length > 0 ? `${title}: something else` : title}
          placeholder={options.length > 0 ? "Something else…" : field.required ? "" : "Optional"}
          value={text}
          onChange={({ target }) => onChange({ values: isMany ? values : [], text: target.value })}
        />
      )}
    </fieldset>
  );
}
