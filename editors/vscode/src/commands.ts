import type { ActionId, RunAction } from "../../../engine/contract/actions.ts";
import type { Run } from "../../../engine/contract/run.ts";

/** The command for each action, which the manifest's menus match by name. Null for one that the editor lacks. */
export const COMMANDS = {
  approve: "approve",
  merge_here: "mergeHere",
  answer: "answer",
  reject: "reject",
  // A notification has no room to say what this lets through from now on.
  always_allow: null,
  allow_similar: null,
  // An input box has one line, and these two have many.
  edit_document: null,
  edit: null,
  start: "start",
  sign_in: "signIn",
  resume: "resume",
  follow_up: "send",
  carry_on: "carryOn",
  controls: null,
  send_now: "sendNow",
  stop: "stop",
  cancel: "cancel",
  // A list can't put runs side by side.
  compare: null,
  discard_rivals: "discardRivals",
  pull_request: "pullRequest",
  merge_pull_request: "mergePullRequest",
  sync: "sync",
  follow: "follow",
  unfollow: "unfollow",
  check: "check",
  // An input box has one line, and this has two lists.
  edit_checks: null,
  despite_checks: "despiteChecks",
  rewind: "rewind",
  budget: "budget",
  launch: "launch",
  discard: "discard",
  undo: "undo",
} as const satisfies Record<ActionId, string | null>;

export type ActionCommand = NonNullable<(typeof COMMANDS)[ActionId]>;
export type RunCommand = "showText" | "showDiff" | ActionCommand;

export const RUN_COMMANDS: RunCommand[] = [
  "showText",
  "showDiff",
  ...Object.values(COMMANDS).filter((command) => command !== null),
];

/** The commands that suit a run which has these actions. */
export function commandsFor({ head }: Run, actions: RunAction[]): RunCommand[] {
  return ["showText", ...(head ? (["showDiff"] as const) : []), ...actions.flatMap(({ id }) => COMMANDS[id] ?? [])];
}
