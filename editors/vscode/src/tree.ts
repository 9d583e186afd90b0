import { basename } from "node:path";
import {
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItemCollapsibleState,
  type TreeDataProvider,
  type TreeItem,
} from "vscode";
import { whyRunnerBarsLaunch } from "../../../engine/contract/actions.ts";
import { groupOf, groupRuns, listedId, type GroupName } from "../../../engine/contract/groups.ts";
import { drawnStatus } from "../../../engine/contract/later.ts";
import { withCommand } from "../../../engine/contract/remedies.ts";
import { waitsItsTurn, type Run } from "../../../engine/contract/run.ts";
import { describePlace } from "../../../engine/contract/runner-wording.ts";
import { isSplit } from "../../../engine/contract/stages/subtasks.ts";
import { describeStatus, describeStatusAndRunner } from "../../../engine/contract/status.ts";
import type { Status } from "../../../engine/contract/values.ts";
import { revealHidden } from "../../../engine/contract/wording.ts";
import { commandsFor } from "./commands.ts";
import type { Project, ProjectRun, Projects } from "./projects.ts";

type Row = { project: Project } | { project: Project; group: GroupName; runs: Run[] } | RunRow;
type RunRow = ProjectRun & { isNested?: boolean };

const ICONS: Record<Status, [icon: string, colour?: string]> = {
  draft: ["edit"],
  queued: ["clock"],
  running: ["loading~spin"],
  waiting: ["circle-filled", "list.warningForeground"],
  paused: ["debug-pause", "list.warningForeground"],
  interrupted: ["debug-disconnect", "list.warningForeground"],
  failed: ["error", "list.errorForeground"],
  cancelled: ["circle-slash"],
  done: ["archive"],
};

/** Runs by what they need from the user, under their projects if there are several. */
export class RunTree implements TreeDataProvider<Row> {
  readonly #changed = new EventEmitter<void>();
  readonly onDidChangeTreeData = this.#changed.event;
  readonly #projects: Projects;
  #drawn = "";

  constructor(projects: Projects) {
    this.#projects = projects;
  }

  /** VS Code forgets which row was clicked while it redraws, so it is asked to only if a row would look different. */
  refresh(): void {
    const drawn = JSON.stringify(this.#outline(), (key, value: unknown) => (key === "command" ? null : value));
    if (drawn !== this.#drawn) this.#changed.fire();
    this.#drawn = drawn;
  }

  getChildren(row?: Row): Row[] {
    if (!row) {
      const projects = this.#projects.connected.map((project) => ({ project }));
      return projects.length === 1 ? this.getChildren(projects[0]) : projects;
    }
    const { project } = row;
    if ("run" in row) return subtasksUnder(row).map((run) => ({ project, run, isNested: true }));
    if ("group" in row) return row.runs.map((run) => ({ project, run }));
    return groupRuns(project.known.runs.values()).map(({ name, runs, nested }) => ({
      project,
      group: name,
      runs: runs.filter((run) => !nested.has(run)),
    }));
  }

  getTreeItem(row: Row): TreeItem {
    if ("run" in row) return runItem(row);
    const { root } = row.project;
    const collapsibleState = TreeItemCollapsibleState.Expanded;
    if (!("group" in row)) return { id: root, label: basename(root), tooltip: root, collapsibleState };
    return { id: `${root} ${row.group}`, label: row.group, description: String(row.runs.length), collapsibleState };
  }

  #outline(parent?: Row): unknown[] {
    return this.getChildren(parent).map((row) => [this.getTreeItem(row), this.#outline(row)]);
  }
}

/** A row's run as it is now, but with the approvals that the row was drawn for. */
export function freshFrom({ project, run }: ProjectRun): ProjectRun {
  return { project, run: { ...(project.known.runs.get(run.id) ?? run), approvals: run.approvals } };
}

/** All of them, so one that needs the user is both here and in its own group. */
function subtasksUnder({ project, run }: ProjectRun): Run[] {
  return run.subtasks.flatMap((subtask) => project.known.runs.get(subtask.run) ?? []);
}

function iconOf(run: Run): [icon: string, colour?: string] {
  if (run.outcome === "merged") return ["git-merge", "testing.iconPassed"];
  if (waitsItsTurn(run)) return [run.reason_code === "subtasks" ? "list-tree" : "clock"];
  return groupOf(run) === "Waiting" ? ["git-pull-request"] : ICONS[drawnStatus(run)];
}

function tooltipOf(run: Run): string {
  const place = describePlace(run);
  return [
    revealHidden(run.title),
    revealHidden(describeStatus(run)),
    run.reason && withCommand({ message: run.reason, remedy: run.remedy }),
    place && revealHidden(`Runner: ${place}`),
    whyRunnerBarsLaunch(run),
  ]
    .filter(Boolean)
    .join("\n");
}

function runItem({ project, run, isNested = false }: RunRow): TreeItem {
  const [icon, colour] = iconOf(run);
  return {
    // Commands are given the row that has this id now. With the approval in it, a click can't answer a later one.
    // A row that gains children needs a new id too, since VS Code keeps one that it knows closed.
    id: `${project.root} ${run.id} ${run.approvals[0]?.id ?? ""}${run.subtasks.length > 0 ? " split" : ""}${isNested ? " nested" : ""}`,
    label: `${listedId(run, isNested)} ${revealHidden(run.title)}`,
    description: revealHidden(describeStatusAndRunner(run)),
    collapsibleState:
      run.subtasks.length > 0 ? TreeItemCollapsibleState[isSplit(run) ? "Expanded" : "Collapsed"] : undefined,
    tooltip: tooltipOf(run),
    iconPath: new ThemeIcon(icon, colour === undefined ? undefined : new ThemeColor(colour)),
    contextValue: commandsFor(run, project.actionsOf(run)).join(" "),
    command: { command: "vibe.showText", title: "Show Agent's Text", arguments: [{ project, run }] },
  };
}
