import {
  actionsOf,
  canBeTried,
  type ActionId,
  type RunAction,
  type Circumstances,
} from "../../engine/contract/actions.ts";
import { exhaustedPart } from "../../engine/contract/budget.ts";
import { proposedPrefix } from "../../engine/contract/command-prefix.ts";
import { bringingQuestion } from "../../engine/contract/forms.ts";
import { deliveryOf } from "../../engine/contract/parts/published.ts";
import { hasWon, openRivals } from "../../engine/contract/race.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { Budget } from "../../engine/contract/settings.ts";
import { isRequest } from "../../engine/contract/values.ts";
import { system } from "../../engine/system/os/index.ts";

/** Commands without their `vibe`, and what each does. */
export type Steps = Record<string, string>;

/** The commands that do each action. Null for one that the CLI lacks. */
export const COMMANDS: Record<ActionId, ((run: Run, race: readonly Run[]) => string | string[]) | null> = {
  approve: ({ id }) => `approve ${id}`,
  answer: ({ id, approvals }) => `answer ${id}${" TEXT".repeat(approvals[0]?.fields?.length ?? 0)}`,
  reject: ({ id, approvals: [approval] }) =>
    `reject ${id}${approval && (isRequest(approval.kind) || approval.kind === "trust") ? "" : " --reason TEXT"}`,
  always_allow: ({ id }) => `approve ${id} --always`,
  allow_similar: ({ id, approvals }) =>
    `approve ${id} --prefix ${system.programs.typedWord(proposedPrefix(approvals[0]?.command ?? "") ?? "")}`,
  edit_document: ({ id }) => `approve ${id} --file FILE`,
  start: ({ id }) => `start ${id}`,
  // A draft is one command, which is as quickly typed again.
  edit: null,
  sign_in: ({ id }) => `launch --run ${id} --sign-in`,
  resume: ({ id }) => `resume ${id}`,
  follow_up: ({ id }) => `send ${id} TEXT`,
  carry_on: (run) => [
    `run --from ${run.id} TEXT`,
    ...(bringingQuestion(run) ? [`run --from ${run.id} --with-changes TEXT`] : []),
  ],
  controls: ({ id }) => `set ${id}`,
  send_now: ({ id }) => `send ${id} TEXT --now`,
  stop: ({ id }) => `stop ${id}`,
  cancel: ({ id }) => `cancel ${id}`,
  compare: ({ task }) => `compare ${task}`,
  discard_rivals: (_run, race) => openRivals(race).map((id) => `discard ${id}`),
  pull_request: ({ id }) => `pr ${id}`,
  merge_here: ({ id }) => `approve ${id} --merge-here`,
  merge_pull_request: ({ id }) => `merge ${id}`,
  sync: ({ id }) => `sync ${id}`,
  follow: ({ id }) => `pr ${id} --follow`,
  unfollow: ({ id }) => `pr ${id} --no-follow`,
  check: ({ id }) => `check ${id}`,
  edit_checks: ({ id, reason_code }) => `set ${id} --${reason_code === "setup_failed" ? "setup" : "check"} COMMAND`,
  despite_checks: ({ id }) => `approve ${id} --despite-checks`,
  rewind: ({ id }) => `rewind ${id}`,
  budget: (run) => `budget ${run.id} --max-${limitReached(run) ?? "tokens"} N`,
  launch: ({ id }) => `launch --run ${id}`,
  discard: ({ id }) => `discard ${id}`,
  undo: ({ id }) => `undo ${id}`,
};

/** The ways on from where a run has stopped. */
export function nextSteps(run: Run): Steps {
  return stepsOf(run, {}, ({ isWayOn }) => isWayOn);
}

/** Every command that applies to a run, most needed first. */
export function allSteps(run: Run, circumstances: Circumstances): Steps {
  const trying = canBeTried(run) && {
    [`shell ${run.id}`]: "open a shell in its worktree",
    ...devStep(run),
  };
  return { ...stepsOf(run, circumstances, () => true), ...trying };
}

/** How to choose a race's winner, or to clear up after it. */
export function raceSteps(race: Run[]): Steps {
  const gather = (wanted: (action: RunAction, run: Run) => boolean): Steps =>
    Object.assign({}, ...race.map((run) => stepsOf(run, { race }, (action) => wanted(action, run))));
  if (race.some(hasWon)) return gather(({ id }) => id === "discard_rivals");
  return gather(({ id }, { approvals }) => id === "approve" && approvals[0]?.kind === "merge");
}

function stepsOf(run: Run, circumstances: Circumstances, wanted: (action: RunAction) => boolean): Steps {
  const actions = actionsOf(run, circumstances).filter(wanted);
  const steps = actions.flatMap(({ id, meaning }) =>
    [COMMANDS[id]?.(run, circumstances.race ?? []) ?? []]
      .flat()
      .map((command) => [
        command,
        command.includes("--with-changes") ? "and with your uncommitted edits, which it saw" : meaning,
      ]),
  );
  return { ...(actions[0]?.approval && readingStep(run)), ...Object.fromEntries(steps) };
}

/** A gate is answered after a look at what it is about. */
function readingStep(run: Run): Steps {
  const {
    id,
    approvals: [approval],
  } = run;
  if (approval?.kind === "trust") return { [`diff ${id}`]: "read the code" };
  if (approval?.kind === "merge" && deliveryOf(run) === "push")
    return { [`diff ${id} --since-push`]: "see what is new", ...devStep(run) };
  if (approval?.kind === "merge") return { [`diff ${id}`]: "see the change", ...devStep(run) };
  return approval?.kind === "spec" || approval?.kind === "plan" ? { [`${approval.kind} ${id}`]: "read it" } : {};
}

/** Only a run that has had a dev server shows that its project has one. */
function devStep({ id, dev }: Run): Steps {
  return dev ? { [`dev ${id}`]: "see it run" } : {};
}

function limitReached(run: Run): keyof Budget | undefined {
  const { budget } = run.settings;
  return (["tokens", "cost", "minutes"] as const).find((limit) => exhaustedPart(run, { [limit]: budget?.[limit] }));
}
