import { window } from "vscode";
import { whyRunnerBarsLaunch } from "../../../engine/contract/actions.ts";
import { budgetFrom, describeSpent, LIMIT_NAMES, parseLimit, raisedBudget } from "../../../engine/contract/budget.ts";
import { budgetForm, describeLaunch, rewindForm } from "../../../engine/contract/forms.ts";
import { openRivals, runsOfTask } from "../../../engine/contract/race.ts";
import { compareRuns } from "../../../engine/contract/run.ts";
import { Budget } from "../../../engine/contract/settings.ts";
import { describeStatus } from "../../../engine/contract/status.ts";
import { count, revealHidden } from "../../../engine/contract/wording.ts";
import type { Approvals } from "./approvals.ts";
import { COMMANDS, commandsFor, type ActionCommand, type RunCommand } from "./commands.ts";
import { forNotification } from "./messages.ts";
import type { ProjectRun, Projects } from "./projects.ts";
import { mergePullRequest, openPullRequest } from "./pull-requests.ts";
import { answerQuestion } from "./questions.ts";
import { carryOn, sendFollowUp } from "./tasks.ts";

type Perform = (target: ProjectRun) => Promise<unknown>;

/** What each command does to a run. */
export function performers(approvals: Approvals): Record<ActionCommand, Perform> {
  return {
    approve: (target) => approvals.approve(target),
    mergeHere: ({ project, run }) =>
      project.client.call("approve", { run: run.id, approval: run.approvals[0]?.id, merge_here: true }),
    answer: (target) => answerQuestion(target, target.run.approvals[0]),
    reject: (target) => approvals.reject(target),
    start: plain("start"),
    signIn: (target) => launch(target, true),
    resume: plain("resume"),
    send: (target) => sendFollowUp(target, false),
    sendNow: (target) => sendFollowUp(target, true),
    carryOn,
    stop: plain("stop"),
    cancel: plain("cancel"),
    discardRivals,
    pullRequest: openPullRequest,
    mergePullRequest,
    sync: plain("sync"),
    follow: ({ project, run }) => project.client.call("pr", { run: run.id, follow: true }),
    unfollow: ({ project, run }) => project.client.call("pr", { run: run.id, follow: false }),
    check: plain("check"),
    despiteChecks: confirmed("despiteChecks", ({ project, run }) =>
      project.client.call("approve", { run: run.id, despite_checks: true, commit: run.head ?? undefined }),
    ),
    rewind,
    budget: changeBudget,
    launch: (target) => launch(target, false),
    discard: plain("discard"),
    undo: plain("undo"),
  };
}

/** For a command from the palette, which names no run. */
export async function pickRun(projects: Projects, command: RunCommand): Promise<ProjectRun | undefined> {
  // The engine's refusal says why a run on a runner can't be launched.
  const isExplained = ({ run }: ProjectRun): boolean => command === "launch" && Boolean(whyRunnerBarsLaunch(run));
  const picks = projects.runs
    .filter((each) => commandsFor(each.run, each.project.actionsOf(each.run)).includes(command) || isExplained(each))
    .toSorted((first, second) => compareRuns(second.run, first.run))
    .map(({ project, run }) => ({
      label: `${run.id} ${revealHidden(run.title)}`,
      description: revealHidden(describeStatus(run)),
      project,
      run,
    }));
  return window.showQuickPick(picks, { placeHolder: picks.length > 0 ? "Choose a run" : "No run can do that now" });
}

/** An operation that needs nothing but its run, and perhaps a yes. */
function plain(name: "start" | "resume" | "stop" | "cancel" | "sync" | "check" | "discard" | "undo"): Perform {
  return confirmed(name, ({ project, run }) => project.client.call(name, { run: run.id }));
}

function confirmed(name: ActionCommand, perform: Perform): Perform {
  return async ({ project, run }) => {
    const question = project.actionsOf(run).find(({ id }) => COMMANDS[id] === name)?.confirmation;
    if (question?.askedFor === "all") {
      const { title, detail, action } = question;
      if (!(await window.showWarningMessage(title, { modal: true, detail: revealHidden(detail) }, action))) return;
    }
    await perform({ project, run });
  };
}

async function launch({ project, run }: ProjectRun, isSignIn: boolean): Promise<void> {
  const launched = await project.client.call("launch", { run: run.id, sign_in: isSignIn });
  const message = [describeLaunch(launched, isSignIn), ...launched.warnings].join(" ");
  void window.showInformationMessage(forNotification(message));
}

async function discardRivals({ project, run: { task } }: ProjectRun): Promise<void> {
  const race = runsOfTask(project.known.runs.values(), task);
  for (const run of openRivals(race)) await project.client.call("discard", { run });
}

async function rewind({ project, run }: ProjectRun): Promise<void> {
  const { title, detail } = rewindForm(run);
  const turns = await project.client.call("turns", { run: run.id });
  const picks = turns.toReversed().map(({ turn, summary, changes, current }) => ({
    turn,
    label: `Turn ${turn}${current ? " (now)" : ""}`,
    description: `${count(changes.files, "file")} (+${changes.additions} −${changes.deletions})`,
    detail: revealHidden(summary),
  }));
  const pick = await window.showQuickPick(picks, { title, placeHolder: detail });
  if (pick) await project.client.call("rewind", { run: run.id, turn: pick.turn });
}

async function changeBudget({ project, run }: ProjectRun): Promise<void> {
  const { title, detail } = budgetForm(run);
  const picks = Budget.keyof().options.map((limit) => ({
    limit,
    label: `${LIMIT_NAMES[limit]}: ${run.settings.budget?.[limit]?.toLocaleString("en") ?? "no limit"}`,
    description: revealHidden(describeSpent(run, limit)),
  }));
  const limit = (await window.showQuickPick(picks, { title, placeHolder: detail }))?.limit;
  if (!limit) return;
  const typed = await window.showInputBox({
    title: `${title}: ${LIMIT_NAMES[limit]}`,
    value: raisedBudget(run)[limit]?.toString(),
    placeHolder: "No limit",
    validateInput(text) {
      const amount = parseLimit(limit, text);
      return text.trim() === "" || typeof amount === "number" ? undefined : amount.problem;
    },
  });
  if (typed !== undefined)
    await project.client.call("budget", { run: run.id, [limit]: budgetFrom({ [limit]: typed })[limit] ?? null });
}
