import { window } from "vscode";
import { optionsOf, wordsOfField, type Answers, type QuestionField } from "../../../engine/contract/questions.ts";
import type { Approval } from "../../../engine/contract/run.ts";
import { revealHidden } from "../../../engine/contract/wording.ts";
import { forNotification } from "./messages.ts";
import type { ProjectRun } from "./projects.ts";

/** Asks for one field after another. Escape at any of them leaves the question open. */
export async function answerQuestion({ project, run }: ProjectRun, approval: Approval | undefined): Promise<void> {
  if (!approval) return;
  const answers: Answers = [];
  for (const field of approval.fields ?? []) {
    const answer = await ask(revealHidden(approval.title), field);
    if (answer === undefined) return;
    answers.push(answer);
  }
  await project.client.call("answer", { run: run.id, approval: approval.id, answers });
}

async function ask(title: string, field: QuestionField): Promise<string | string[] | undefined> {
  const words = wordsOfField(field);
  const type = (): Thenable<string | undefined> =>
    window.showInputBox({ title, prompt: forNotification(words), ignoreFocusOut: true });
  const options = optionsOf(field).map(({ value, label, description = "" }) => ({
    value,
    label: revealHidden(label),
    detail: revealHidden(description),
  }));
  if (options.length === 0) return type();
  const own = { value: "", label: "Something else…", detail: "" };
  const picks = field.other ? [...options, own] : options;
  const shown = { title, placeHolder: revealHidden(words), ignoreFocusOut: true };
  const picked = await (field.type === "choices"
    ? window.showQuickPick(picks, { ...shown, canPickMany: true })
    : window.showQuickPick(picks, shown));
  if (!picked) return undefined;
  const chosen = [picked].flat();
  const text = chosen.includes(own) ? await type() : "";
  return text === undefined ? undefined : [...chosen.map(({ value }) => value), text];
}
