import { commands, StatusBarAlignment, ThemeColor, window, type ExtensionContext } from "vscode";
import { count } from "../../../engine/contract/wording.ts";
import { performers, pickRun } from "./actions.ts";
import { Approvals } from "./approvals.ts";
import { RUN_COMMANDS } from "./commands.ts";
import { Documents } from "./documents.ts";
import { showError } from "./messages.ts";
import { Projects, type ProjectRun } from "./projects.ts";
import { newTask, taskFromSelection } from "./tasks.ts";
import { Transcript } from "./transcript.ts";
import { freshFrom, RunTree } from "./tree.ts";

export function activate({ subscriptions }: ExtensionContext): void {
  const projects = new Projects();
  const documents = new Documents();
  const transcript = new Transcript();
  const approvals = new Approvals(documents);
  const tree = new RunTree(projects);
  const view = window.createTreeView("vibe.runs", { treeDataProvider: tree });
  const status = window.createStatusBarItem("vibe.waiting", StatusBarAlignment.Left);
  status.name = "Vibe";
  status.command = "vibe.runs.focus";

  function showState(): void {
    const { connected, runs } = projects;
    const waiting = runs.flatMap(({ run }) => run.approvals).length;
    status.text = waiting > 0 ? `$(bell-dot) Vibe: ${waiting} waiting` : "Vibe";
    status.tooltip = `${count(waiting, "approval")} waiting`;
    status.backgroundColor = waiting > 0 ? new ThemeColor("statusBarItem.warningBackground") : undefined;
    if (connected.length > 0) status.show();
    else status.hide();
    view.badge = { value: waiting, tooltip: status.tooltip };
    view.message = connected.flatMap(({ known }) => known.warnings).join("\n") || undefined;
    void commands.executeCommand("setContext", "vibe.connected", connected.length > 0);
    tree.refresh();
    approvals.raiseNew(runs);
  }

  function follow(target: ProjectRun | undefined): void {
    if (target) transcript.show(target).catch(showError);
  }

  function register(name: string, run: (target?: ProjectRun) => Promise<unknown>): void {
    subscriptions.push(commands.registerCommand(`vibe.${name}`, (target?: ProjectRun) => run(target).catch(showError)));
  }
  register("newTask", () => newTask(projects).then(follow));
  register("taskFromSelection", () => taskFromSelection(projects).then(follow));
  const perform = {
    showText: follow,
    showDiff: (target: ProjectRun) => documents.showDiff(target),
    ...performers(approvals),
  };
  for (const command of RUN_COMMANDS) {
    register(command, async (clicked) => {
      const target = clicked ? freshFrom(clicked) : await pickRun(projects, command);
      if (target) await perform[command](target);
    });
  }
  subscriptions.push(projects, documents, transcript, view, status, projects.onDidChange(showState));
}
