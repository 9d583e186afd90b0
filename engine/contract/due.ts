// What comes due, given the runs and the time. A host's watcher acts on it.
import { nextStep } from "./decide.ts";
import { whyOnlyShown } from "./later.ts";
import { isHeldBack } from "./parts/order.ts";
import { Pause, Wait } from "./pause.ts";
import { waitsItsTurn, type Run, type Subtask } from "./run.ts";
import { isStacked, newsFromBelow, stack } from "./stages/stack.ts";
import { waking } from "./waking.ts";
import { formatMoment, listNames } from "./wording.ts";

export const UNWATCHED = "No Vibe is watching this project, so the run won't go on by itself. Open the app.";

export type FindRun = (id: string) => Run | undefined;

/** The command that the run's owner is to get. */
export type Due = { name: "wake"; reason: string } | { name: "noteSubtasks" | "noteBelow" };

/** Whether anything but a person can still set the run going. */
export function mayComeDue(run: Run): boolean {
  return (waitsItsTurn(run) || followsBelow(run)) && !whyOnlyShown(run);
}

function followsBelow(run: Run): boolean {
  return !["draft", "cancelled", "done"].includes(run.status) && isStacked(run) && !isHeldBack(run);
}

/** News that is logged while a step is bringing the run to a stop wakes nothing then. */
function hasSleptThroughNews(run: Run): boolean {
  const isStoppedByStack = run.reason_code === "stacked" || run.reason_code === "stack_broken";
  const isOwed = isStoppedByStack || nextStep({ ...run, status: "running" })?.stage === stack;
  return isOwed && waking(run).length > 0;
}

export function dueOf(run: Run, find: FindRun, now: number): Due | undefined {
  if (!mayComeDue(run)) return undefined;
  if (followsBelow(run) && (newsFromBelow(run, find(run.settings.stacked_on ?? "")) ?? hasSleptThroughNews(run)))
    return { name: "noteBelow" };
  if (run.reason_code === "subtasks") {
    const isStale = run.subtasks.some((subtask) => subtask.outcome !== outcomeOf(find(subtask.run), subtask));
    if (isStale) return { name: "noteSubtasks" };
    return run.subtasks.every(({ outcome }) => outcome)
      ? { name: "wake", reason: "Every subtask has ended." }
      : undefined;
  }
  if (run.reason_code === "after")
    return holdOn(run, find, now)?.code === "after"
      ? undefined
      : { name: "wake", reason: run.parent ? "Its turn has come." : "The runs before it have ended." };
  if (!run.resumes_at || Date.parse(run.resumes_at) > now) return undefined;
  if (run.reason_code === "runner_full") return { name: "wake", reason: "The runner may have room now." };
  return {
    name: "wake",
    reason: run.reason_code === "rate_limit" ? "The usage limit should have passed." : "Its time has come.",
  };
}

/** What a subtask's run means for its parent. One that can't be read stays as it was last seen. */
export function outcomeOf(run: Run | undefined, known?: Subtask): Subtask["outcome"] {
  if (!run) return known?.outcome ?? null;
  if (run.status !== "done") return null;
  return run.merged_commit ? "merged" : "dropped";
}

/** What keeps a run from beginning now, if anything does. */
export function holdOn(run: Run, find: FindRun, now: number): Pause | undefined {
  const before = run.after.map((id) => ({ id, other: find(id) }));
  const [lost] = run.parent ? [] : before.flatMap(({ id, other }) => whyNeverLands(id, other) ?? []);
  if (lost) return new Pause("after_failed", `${lost} Start this run all the same, or discard it.`);
  const at = Date.parse(run.settings.at ?? "");
  const begins = at > now ? `It begins ${formatMoment(at)} at the earliest,` : "It begins";
  const open = before.filter(({ other }) => other?.status !== "done").map(({ id }) => id);
  if (open.length > 0)
    return new Pause(
      "after",
      `${begins} once ${listNames(open)} ${open.length > 1 ? "have" : "has"} landed.`,
      undefined,
      `After ${listNames(run.after, 3)}`,
    );
  if (run.parent && find(run.parent)?.reason_code !== "subtasks") return turnFrom(run.parent);
  const { stacked_on: below } = run.settings;
  if (below && !find(below))
    return new Pause("after_failed", `${below}, which it is stacked on, is gone or can't be opened. Discard this run.`);
  if (below && !find(below)?.head && find(below)?.status !== "done")
    return new Pause(
      "after",
      `${begins} once ${below}, which it is stacked on, has begun.`,
      undefined,
      `After ${below} begins`,
    );
  return at > now ? new Wait("scheduled", `It begins ${formatMoment(at)}.`, at) : undefined;
}

export function turnFrom(parent: string): Pause {
  return new Pause("after", `It goes on when ${parent} gives it its turn.`, undefined, "Waiting for its turn");
}

function whyNeverLands(id: string, run: Run | undefined): string | undefined {
  if (!run) return `${id}, which it waits for, is gone or can't be opened.`;
  if (run.outcome === "discarded" || run.outcome === "reverted")
    return `${id}, which it waits for, was ${run.outcome}.`;
  if (run.outcome === "pull_request" || run.outcome === "pushed")
    return `${id}, which it waits for, ended on a remote that Vibe doesn't follow.`;
  return undefined;
}
