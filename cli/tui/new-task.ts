import { noticesFor } from "../../engine/contract/draft.ts";
import { LIMITS } from "../../engine/contract/limits.ts";
import { agentsOn, LOCAL, runnerOf } from "../../engine/contract/runners.ts";
import { Workflow } from "../../engine/contract/settings.ts";
import type { App } from "./app.ts";
import { prompt, type Control } from "./dialogs.ts";

/** Asks for a task, and starts a run for each agent that is chosen. More than one is a race. */
export function newTask(app: App): void {
  const { defaults } = app.project;
  const agents = [defaults.agent];
  let { workflow } = defaults;
  let runner = runnerOf(defaults);
  const field = app.field("new task");

  function controls(): Control[] {
    const installed = agentsOn({ runner }, app.project.agents)
      .filter((each) => each.installed && !each.scripted)
      .map(({ id }) => id);
    const runners = app.project.runners.map(({ name }) => name);
    const all: (Control | false)[] = [
      {
        key: "tab",
        does: "agent",
        press: () => agents.push(after(agents.pop(), installed)),
      },
      agents.length < LIMITS.raceEntrants && {
        key: "ctrl-r",
        does: agents.length > 1 ? "add rival" : "race",
        press: () => agents.push(after(agents.at(-1), installed)),
      },
      agents.length > 1 && { key: "ctrl-x", does: "remove", press: () => agents.pop() },
      { key: "shift-tab", does: "workflow", press: () => (workflow = after(workflow, Workflow.options)) },
      { key: "ctrl-o", does: "runner", press: () => (runner = after(runner, runners)) },
    ];
    return all.filter((control) => control !== false);
  }

  async function accept(): Promise<void> {
    const task = { prompt: field.text, workflow, runner };
    if (agents.length === 1) {
      app.enter(await app.seam.call("create", { ...task, agent: agents[0] }));
    } else {
      const [first, ...rivals] = await app.seam.call("race", { ...task, entrants: agents.map((agent) => ({ agent })) });
      if (first) app.compare(first, rivals);
    }
    field.clear();
  }

  // The user may have committed or pulled since the project was last read.
  app.refresh();
  app.ask(
    prompt({
      title: "New task",
      verb: "start",
      field,
      placeholder: "What should the agent do?",
      settings: () => ({
        [agents.length > 1 ? "race" : "agent"]: agents.map((agent) => agent ?? "none").join(" vs "),
        workflow,
        ...((runner !== LOCAL || runner !== runnerOf(defaults)) && { runner }),
      }),
      controls,
      notices: () => noticesFor(app.project, app.project.defaults.base),
      accept,
    }),
  );
}

function after<Option>(current: Option, options: readonly Option[]): Option {
  return options[options.indexOf(current) + 1] ?? options[0] ?? current;
}
