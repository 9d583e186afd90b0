import { actionsOf, whyRunnerBarsLaunch, type ActionId, type RunAction } from "../../engine/contract/actions.ts";
import { describeLaunch } from "../../engine/contract/forms.ts";
import { openRivals } from "../../engine/contract/race.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { App } from "./app.ts";
import { confirmation } from "./dialogs.ts";
import { answer, changeBudget, editDocument, editDraft, followUp, reject, rewind } from "./forms.ts";
import { allowSimilar, carryOn, changeControls } from "./agent-forms.ts";
import { changeChecks } from "./checks-form.ts";
import { newTask } from "./new-task.ts";
import { mergePullRequest, openPullRequest } from "./pull-request-forms.ts";

/** Something that one key does now. It is bound to the run and the approval that were on the screen. */
export interface Action {
  key: string;
  does: string;
  /** In a single row of hints, these come before the keys for getting around. */
  isWayOn?: boolean;
  /** For a key that answers an approval. Nobody may allow a request of which they have seen only a part. */
  decision?: "yes" | "no";
  perform(): Promise<unknown> | void;
}

interface Binding {
  key: string;
  perform(app: App, run: Run, action: RunAction): Promise<unknown> | void;
}

/** Two actions share a key only if no run can have both. */
export const BINDINGS: Record<ActionId, Binding> = {
  approve: { key: "a", perform: approve },
  merge_here: {
    key: "H",
    perform: ({ seam }, { id }, { approval }) => seam.call("approve", { run: id, approval, merge_here: true }),
  },
  answer: { key: "a", perform: answer },
  reject: { key: "r", perform: reject },
  always_allow: { key: "A", perform: approve },
  allow_similar: { key: "P", perform: allowSimilar },
  edit_document: { key: "e", perform: editDocument },
  start: { key: "s", perform: ({ seam }, { id }) => seam.call("start", { run: id }) },
  edit: { key: "e", perform: editDraft },
  sign_in: { key: "i", perform: launch },
  resume: { key: "s", perform: ({ seam }, { id }) => seam.call("resume", { run: id }) },
  follow_up: { key: "f", perform: followUp },
  carry_on: { key: "N", perform: carryOn },
  controls: { key: "m", perform: changeControls },
  send_now: { key: "F", perform: followUp },
  stop: { key: "S", perform: (app, { id }) => app.during(`Stopping ${id}…`, app.seam.call("stop", { run: id })) },
  cancel: { key: "c", perform: (app, { id }) => app.during(`Cancelling ${id}…`, app.seam.call("cancel", { run: id })) },
  compare: { key: "v", perform: compare },
  discard_rivals: { key: "X", perform: (app, run) => discard(app, openRivals(app.list.raceOf(run))) },
  pull_request: { key: "p", perform: openPullRequest },
  merge_pull_request: { key: "M", perform: mergePullRequest },
  sync: { key: "U", perform: (app, { id }) => app.during("Asking the forge…", app.seam.call("sync", { run: id })) },
  follow: { key: "W", perform: ({ seam }, { id }) => seam.call("pr", { run: id, follow: true }) },
  unfollow: { key: "W", perform: ({ seam }, { id }) => seam.call("pr", { run: id, follow: false }) },
  check: { key: "T", perform: ({ seam }, { id }) => seam.call("check", { run: id }) },
  edit_checks: { key: "E", perform: changeChecks },
  despite_checks: {
    key: "M",
    perform: ({ seam }, { id, head }) =>
      seam.call("approve", { run: id, despite_checks: true, commit: head ?? undefined }),
  },
  rewind: { key: "R", perform: rewind },
  budget: { key: "B", perform: changeBudget },
  launch: { key: "t", perform: launch },
  discard: { key: "x", perform: (app, { id }) => discard(app, [id]) },
  undo: {
    key: "u",
    perform: (app, { id }) => app.during(`Undoing ${id}…`, app.seam.call("undo", { run: id })),
  },
};

/** What applies to the selected run, most needed first. */
export function actionsFor(app: App, run: Run | undefined): Action[] {
  const create = { key: "n", does: "new task", perform: () => newTask(app) };
  if (!run) return [create];
  const circumstances = { race: app.list.raceOf(run), agents: app.agents, parent: app.list.parentOf(run) };
  const offered = actionsOf(run, circumstances).map((action) => bind(app, run, action));
  const why = whyRunnerBarsLaunch(run, circumstances);
  const excuse = why
    ? [{ key: BINDINGS.launch.key, does: "why no terminal", perform: () => void (app.notice = why) }]
    : [];
  return [...offered, create, ...excuse];
}

function bind(app: App, run: Run, action: RunAction): Action {
  const { id, label, isWayOn, approval, confirmation: question } = action;
  const perform = (): Promise<unknown> | void => BINDINGS[id].perform(app, run, action);
  return {
    key: BINDINGS[id].key,
    does: id === "compare" && isComparing(app) ? "next rival" : label.toLowerCase(),
    isWayOn,
    decision: approval === undefined ? undefined : id === "reject" ? "no" : "yes",
    perform: question ? () => app.ask(confirmation(question.title, question.detail, perform)) : perform,
  };
}

function approve({ seam }: App, run: Run, { id, approval = "" }: RunAction): Promise<Run> {
  return seam.call("approve", { run: run.id, approval, always: id === "always_allow" });
}

async function discard(app: App, ids: string[]): Promise<void> {
  for (const run of ids) await app.during(`Discarding ${run}…`, app.seam.call("discard", { run }));
}

async function launch(app: App, run: Run, { id }: RunAction): Promise<void> {
  const isSignIn = id === "sign_in";
  const launched = await app.seam.call("launch", { run: run.id, sign_in: isSignIn });
  app.notice = [describeLaunch(launched, isSignIn), ...launched.warnings].join("\n");
}

function isComparing({ open, focus }: App): boolean {
  return open?.tab === "race" && focus === "run";
}

function compare(app: App, run: Run): void {
  const race = app.list.raceOf(run);
  const next = race[(race.findIndex(({ id }) => id === run.id) + 1) % race.length];
  app.compare((isComparing(app) && next) || run);
}
