// The actions that ask for more than a yes.
import type { RunAction } from "../../engine/contract/actions.ts";
import { budgetFrom, describeSpent, LIMIT_NAMES, raisedBudget, wholeBudget } from "../../engine/contract/budget.ts";
import { taskOfDraft } from "../../engine/contract/draft.ts";
import { budgetForm, rewindForm } from "../../engine/contract/forms.ts";
import { optionsOf, wordsOfField } from "../../engine/contract/questions.ts";
import type { Run } from "../../engine/contract/run.ts";
import { Budget } from "../../engine/contract/settings.ts";
import { DocumentKind, isRequest } from "../../engine/contract/values.ts";
import { firstLine } from "../../engine/contract/wording.ts";
import { printableLine } from "../terminal/printable.ts";
import { table } from "../terminal/table.ts";
import { documentOf } from "../views/approval.ts";
import { turnCells } from "../views/turns.ts";
import type { App } from "./app.ts";
import { form, list, prompt } from "./dialogs.ts";
import { TextField } from "./terminal/text-field.ts";

export function reject(app: App, run: Run, { approval = "" }: RunAction): Promise<Run> | void {
  const { kind = "merge" } = run.approvals[0] ?? {};
  // No agent has started that could be given a reason.
  if (kind === "trust") return app.seam.call("reject", { run: run.id, approval });
  const field = app.field(`reject ${run.id}`);
  const accept = async (): Promise<void> => {
    await app.seam.call("reject", { run: run.id, approval, reason: field.text.trim() || undefined });
    field.clear();
  };
  const words = isRequest(kind)
    ? {
        title: `${kind === "question" ? "Skip the question" : "Deny the request"} of ${run.id}`,
        placeholder: "Tell the agent why, or leave this empty",
      }
    : { title: `What should change in ${run.id}?`, placeholder: "With no reason, the run pauses" };
  app.ask(prompt({ ...words, verb: "send", field, accept }));
}

export function answer(app: App, run: Run, { approval = "" }: RunAction): void {
  const { title = "", fields = [] } = run.approvals[0] ?? {};
  const entries = fields.map((field) => ({
    label: printableLine(firstLine(field.title, 24)),
    field: app.field(`answer ${run.id} ${approval} ${field.name}`),
    placeholder: optionsOf(field)
      .map(({ label }, index) => `${index + 1} ${label}`)
      .join(", "),
  }));
  const accept = (): Promise<Run> =>
    app.seam.call("answer", { run: run.id, approval, answers: entries.map(({ field }) => field.text) });
  app.ask(form({ title, detail: fields.map(wordsOfField).join(" "), verb: "answer", entries, accept }));
}

export function followUp(app: App, run: Run, { id }: RunAction): void {
  const now = id === "send_now";
  const field = app.field(`follow up ${run.id}`);
  const accept = async (): Promise<void> => {
    await app.seam.call("send", { run: run.id, text: field.text, now });
    field.clear();
  };
  const placeholder = now ? "The agent gets it now" : "The agent gets it in its next turn";
  app.ask(prompt({ title: `Follow up on ${run.id}`, verb: "send", field, placeholder, accept }));
}

export async function editDraft(app: App, run: Run): Promise<void> {
  const { prompt: text, images, overrides } = await taskOfDraft(app.seam, run);
  const field = app.field(`edit ${run.id} ${run.seq}`, text);
  const accept = (): Promise<Run> =>
    app.seam.call("edit", { run: run.id, seq: run.seq, ...overrides, images, prompt: field.text });
  app.ask(prompt({ title: `Draft ${run.id}`, verb: "save", field, placeholder: "What should the agent do?", accept }));
}

export async function editDocument(app: App, run: Run, { approval = "" }: RunAction): Promise<void> {
  const kind = DocumentKind.parse(run.approvals[0]?.kind);
  const field = app.field(`edit ${run.id} ${approval}`, await documentOf(app.seam, run, kind));
  const accept = (): Promise<Run> => app.seam.call("approve", { run: run.id, approval, text: field.text });
  app.ask(prompt({ title: `The ${kind} of ${run.id}`, verb: "approve my version", field, placeholder: "", accept }));
}

export function changeBudget(app: App, run: Run, { isWayOn, label }: RunAction): void {
  const { action, ...words } = budgetForm(run);
  const budget = isWayOn ? raisedBudget(run) : run.settings.budget;
  const entries = Budget.keyof().options.map((limit) => ({
    limit,
    label: LIMIT_NAMES[limit],
    field: new TextField(budget?.[limit]?.toString()),
    placeholder: "No limit",
    aside: describeSpent(run, limit),
  }));
  const accept = (): Promise<Run> => {
    const typed = Object.fromEntries(entries.map(({ limit, field }) => [limit, field.text]));
    return app.seam.call("budget", { run: run.id, ...wholeBudget(budgetFrom(typed)) });
  };
  app.ask(form({ ...words, verb: (isWayOn ? label : action).toLowerCase(), entries, accept }));
}

export async function rewind(app: App, run: Run): Promise<void> {
  const { action, ...words } = rewindForm(run);
  const turns = (await app.seam.call("turns", { run: run.id })).toReversed();
  app.ask(
    list({
      ...words,
      verb: action.toLowerCase(),
      options: turns,
      rows: table(turns.map(turnCells)).map((row) => `Turn ${row}`),
      first: turns.find(({ current }) => current),
      accept: ({ turn }) => app.seam.call("rewind", { run: run.id, turn }),
    }),
  );
}
