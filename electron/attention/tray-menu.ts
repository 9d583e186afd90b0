import type { MenuItemConstructorOptions as Item } from "electron";
import { answersTo, type ActionId } from "../../engine/contract/actions.ts";
import type { Approval } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { count, firstLine } from "../../engine/contract/wording.ts";
import { isVisibleLine, menuLabel } from "../labels.ts";
import type { ProjectRun } from "../projects.ts";

const MAX_LISTED = 15;
const MAX_COMMAND_CHARS = 80;

/** The operation for each action that the tray offers. The rest need more than a menu shows, so it opens the run. */
export const TRAY_ACTIONS: Record<ActionId, "approve" | "reject" | null> = {
  approve: "approve",
  reject: "reject",
  merge_here: null,
  answer: null,
  always_allow: null,
  allow_similar: null,
  edit_document: null,
  start: null,
  edit: null,
  sign_in: null,
  resume: null,
  follow_up: null,
  carry_on: null,
  controls: null,
  send_now: null,
  stop: null,
  cancel: null,
  compare: null,
  discard_rivals: null,
  pull_request: null,
  merge_pull_request: null,
  sync: null,
  follow: null,
  unfollow: null,
  check: null,
  edit_checks: null,
  despite_checks: null,
  rewind: null,
  budget: null,
  launch: null,
  discard: null,
  undo: null,
};

export interface Waiting extends ProjectRun {
  approval: Approval;
}

export interface TrayActions {
  answer(waiting: Waiting, decision: "approve" | "reject"): void;
  openRun(waiting: Waiting): void;
  openApp(): void;
  quit(): void;
}

/** Every pending approval, the one that has waited longest first. */
export function waitingIn(runs: ProjectRun[]): Waiting[] {
  return runs
    .flatMap((item) => item.run.approvals.map((approval) => ({ ...item, approval })))
    .sort((first, second) => first.approval.requested_at.localeCompare(second.approval.requested_at));
}

export function summarize(waiting: Waiting[]): string {
  return waiting.length === 0 ? "No approvals waiting" : `${count(waiting.length, "approval")} waiting`;
}

export function trayMenu(waiting: Waiting[], actions: TrayActions): Item[] {
  const unlisted = waiting.length - MAX_LISTED;
  return [
    { label: summarize(waiting), enabled: false },
    ...waiting.slice(0, MAX_LISTED).map((item) => approvalItem(item, actions)),
    ...(unlisted > 0 ? [{ label: `and ${unlisted} more`, enabled: false }] : []),
    { type: "separator" },
    { label: "Open Vibe", click: () => actions.openApp() },
    { label: "Quit Vibe", click: () => actions.quit() },
  ];
}

function approvalItem(waiting: Waiting, actions: TrayActions): Item {
  const { project, run, approval } = waiting;
  const name = `${project} ${run.id} · ${firstLine(run.title, 40)}`;
  const openRun = (): void => actions.openRun(waiting);
  const command = shortCommand(approval);
  const answers = answersTo(run, approval).flatMap(({ id, label }) => {
    const decision = TRAY_ACTIONS[id];
    return decision ? { label, click: () => actions.answer(waiting, decision) } : [];
  });
  if (!command || answers.length === 0) {
    return { label: menuLabel(`${name}: ${describeStatus({ ...run, approvals: [approval] })}`), click: openRun };
  }
  return {
    label: menuLabel(`${name}: Wants to run ${firstLine(command, 30)}`),
    submenu: [
      { label: menuLabel(command), enabled: false },
      ...answers,
      { type: "separator" },
      { label: "Open run", click: openRun },
    ],
  };
}

/** Nobody should allow what they can't read in full, so a request is answered here only if one line shows it all. */
function shortCommand({ kind, command, command_file, patch }: Approval): string | undefined {
  if (kind !== "permission" || !command || command_file || patch) return undefined;
  return command.length <= MAX_COMMAND_CHARS && isVisibleLine(command) ? command : undefined;
}
