import { window } from "vscode";
import { canResume, compareRuns, isActive, type Run } from "../../../engine/contract/run.ts";
import { describeStatus } from "../../../engine/contract/status.ts";
import { revealHidden } from "../../../engine/contract/wording.ts";
import type { ProjectRun, Projects } from "./projects.ts";

/** The commands that act on one run, and the runs that each suits. The manifest's menus match these names. */
const SUITS = {
  showText: () => true,
  showDiff: (run) => run.head !== null,
  approve: (run) => run.approvals.length > 0,
  reject: (run) => run.approvals.length > 0,
  send: (run) => isActive(run) || canResume(run),
  cancel: isActive,
  resume: canResume,
} satisfies Record<string, (run: Run) => boolean>;

export type Action = keyof typeof SUITS;
export const ACTIONS = Object.keys(SUITS) as Action[];

export function actionsFor(run: Run): Action[] {
  return ACTIONS.filter((action) => SUITS[action](run));
}

/** For a command from the palette, which names no run. */
export async function pickRun(projects: Projects, action: Action): Promise<ProjectRun | undefined> {
  const picks = projects.runs
    .filter(({ run }) => SUITS[action](run))
    .toSorted((first, second) => compareRuns(second.run, first.run))
    .map(({ project, run }) => ({
      label: `${run.id} ${revealHidden(run.title)}`,
      description: revealHidden(describeStatus(run)),
      project,
      run,
    }));
  return window.showQuickPick(picks, { placeHolder: picks.length > 0 ? "Choose a run" : "No run can do that now" });
}
