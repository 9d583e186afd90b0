// The actions that set how the agent works, or carry its conversation on.
import type { RunAction } from "../../engine/contract/actions.ts";
import { proposedPrefix } from "../../engine/contract/command-prefix.ts";
import { parseInput } from "../../engine/contract/errors.ts";
import {
  bringingQuestion,
  carriedOn,
  changedControls,
  controlsForm,
  PREFIX_FORM,
} from "../../engine/contract/forms.ts";
import { chosenValue, isEffort } from "../../engine/contract/offers.ts";
import { isQuestion, type Run } from "../../engine/contract/run.ts";
import { Controls, Permissions } from "../../engine/contract/settings.ts";
import { printableLine } from "../terminal/printable.ts";
import type { App } from "./app.ts";
import { form, prompt } from "./dialogs.ts";
import { TextField } from "./terminal/text-field.ts";

export function allowSimilar(app: App, run: Run, { approval = "" }: RunAction): void {
  const { action, ...words } = PREFIX_FORM;
  const field = new TextField(proposedPrefix(run.approvals[0]?.command ?? ""));
  const accept = (): Promise<Run> => app.seam.call("approve", { run: run.id, approval, prefix: field.text });
  app.ask(
    form({ ...words, verb: action.toLowerCase(), entries: [{ label: "Prefix", field, placeholder: "" }], accept }),
  );
}

export function carryOn(app: App, run: Run): void {
  const field = app.field(`carry on ${run.id}`);
  const bringing = bringingQuestion(run);
  let brings = false;
  async function accept(): Promise<void> {
    const task = isQuestion(run) ? carriedOn(run, field.text) : { prompt: field.text, from: run.id };
    app.enter(await app.seam.call("create", { ...task, with_changes: brings || undefined }));
    field.clear();
  }
  app.ask(
    prompt({
      title: `New task, carrying on ${run.id}`,
      verb: "start",
      field,
      placeholder: isQuestion(run) ? "Now build it" : "What should the agent do next?",
      settings: (): Record<string, string> => (bringing ? { "your edits": brings ? "brought" : "left out" } : {}),
      controls: () => (bringing ? [{ key: "tab", does: "your edits", press: () => (brings = !brings) }] : []),
      accept,
    }),
  );
}

export function changeControls(app: App, run: Run): void {
  const { action, ...words } = controlsForm(run);
  const { settings } = run;
  const model = {
    label: "Model",
    field: new TextField(settings.model),
    placeholder: printableLine(run.session?.model ?? "The default"),
  };
  const permissions = {
    label: "Permissions",
    field: new TextField(settings.permissions),
    placeholder: "",
    aside: Permissions.options.join(", "),
  };
  const options = run.options.map((option) => ({
    option,
    label: printableLine(option.name),
    field: new TextField(chosenValue(settings, option)),
    placeholder: printableLine(option.current),
    aside: printableLine(option.values.map(({ value }) => value).join(", ")),
  }));
  function accept(): Promise<Run> {
    const chosen = options.filter(({ field }) => field.text.trim());
    const typed = {
      model: model.field.text.trim() || null,
      effort: chosen.find(({ option }) => isEffort(option))?.field.text ?? null,
      options: Object.fromEntries(
        chosen.flatMap(({ option, field }) => (isEffort(option) ? [] : [[option.id, field.text]])),
      ),
      permissions: permissions.field.text.trim(),
    };
    return app.seam.call("set", { run: run.id, ...changedControls(settings, parseInput(Controls, typed)) });
  }
  app.ask(form({ ...words, verb: action.toLowerCase(), entries: [model, ...options, permissions], accept }));
}
