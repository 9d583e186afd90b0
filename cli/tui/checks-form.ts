import { changedCommands, checksForm } from "../../engine/contract/forms.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { App } from "./app.ts";
import { form } from "./dialogs.ts";
import { TextField } from "./terminal/text-field.ts";

/** A line for each command, and a spare one. Emptying a line removes its command. */
export function changeChecks(app: App, run: Run): void {
  const { action, ...words } = checksForm(run);
  const linesOf = (label: string, commands: string[]): { label: string; field: TextField; placeholder: string }[] =>
    [...commands, ""].map((command) => ({ label, field: new TextField(command), placeholder: "None" }));
  const [checks, setup] = [linesOf("Check", run.settings.checks), linesOf("Setup", run.settings.setup)];
  const typedIn = (lines: typeof checks): string[] => lines.map(({ field }) => field.text);
  async function accept(): Promise<void> {
    const change = changedCommands(run.settings, { checks: typedIn(checks), setup: typedIn(setup) });
    if (change) await app.seam.call("set", { run: run.id, ...change });
  }
  app.ask(form({ ...words, verb: action.toLowerCase(), entries: [...checks, ...setup], accept }));
}
