// The runs that build a split run's plan.
import { requireInstalled } from "../agents/installation.ts";
import { findAgent } from "../agents/registry.ts";
import { holdOn } from "../contract/due.ts";
import { messageOf } from "../contract/errors.ts";
import type { Run } from "../contract/run.ts";
import { isRemote, runnerOf } from "../contract/runners.ts";
import type { Settings } from "../contract/settings.ts";
import { readPlan, type PlannedSubtask, type PlanReading } from "../contract/split-plan.ts";
import { pauseFor } from "../contract/transitions.ts";
import { changeChoice } from "../session/agent-choice.ts";
import { readAttachment } from "../store/attachments.ts";
import { logTask } from "./create.ts";
import type { Project } from "./project.ts";

/** As `readPlan`, and each agent that the plan names must be there. Another machine has its own. */
export function checkPlan(project: Project, { settings }: Run, text: string): PlanReading {
  const plan = readPlan(text);
  for (const { id, agent } of "subtasks" in plan ? plan.subtasks : []) {
    try {
      const entry = agent && findAgent(project.dataDir, agent);
      if (entry && !isRemote(runnerOf(settings))) requireInstalled(entry, project);
    } catch (error) {
      return { problem: `"${id}" names an agent that can't be used. ${messageOf(error)}` };
    }
  }
  return plan;
}

/**
 * Logs a subtask's run as waiting for its turn, and gives its id. No host holds it until then.
 *
 * @param after The runs of the subtasks that it waits for.
 */
export async function createSubtask(
  project: Project,
  parent: Run,
  { id, title, prompt, agent }: PlannedSubtask,
  after: string[],
): Promise<string> {
  const settings = { ...settingsOfPart(project, parent, agent), after };
  const waiting = { ...parent, phase: null, parent: parent.id, after, settings };
  const hold = holdOn(waiting, () => undefined, Date.now());
  const folder = project.store.locate(parent.id);
  const images = parent.images.map(({ mime, file }) => ({
    mime,
    base64: readAttachment(folder, file).toString("base64"),
  }));
  const task = { title, prompt, images, draft: false, origin: { parent: parent.id, subtask: id } };
  const [created] = await logTask(project, task, [{ settings, warnings: [], first: hold && pauseFor(waiting, hold) }]);
  await created?.journal.close().finally(() => created.claim.release());
  return created?.journal.run.id ?? "";
}

/** It is checked as the whole is, and lands on its parent's branch unasked. The parent's budget covers it. */
function settingsOfPart({ dataDir }: Project, { settings, branch }: Run, agent: string | undefined): Settings {
  const { permissions, checks, setup, copy, teardown, tests, shell, folder, propose_message, instructions, fallback } =
    settings;
  const choice = changeChoice(dataDir, settings, { agent });
  return {
    ...choice,
    ...(choice.agent === settings.agent && { effort: settings.effort, options: settings.options }),
    workflow: "quick",
    base: branch ?? "",
    gates: [],
    at_limit: settings.at_limit ?? "wait",
    runner: settings.runner,
    fallback,
    permissions,
    checks,
    setup,
    copy,
    teardown,
    tests,
    shell,
    folder,
    propose_message,
    instructions,
  };
}
