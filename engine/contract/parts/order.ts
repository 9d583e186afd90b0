// When a run may begin or go on without a person: after other runs, at a time, or once a usage limit has passed.
import { z } from "zod";
import type { ErrorBody } from "../errors.ts";
import { isActive, type Run } from "../run.ts";
import { PauseCode } from "../values.ts";
import { definePart, refusal } from "./part.ts";

const State = z.object({
  /** Its id in its parent's plan. */
  subtask: z.string().nullable(),
  is_released: z.boolean(),
  /** How many times in a row an agent has refused it at a usage limit. */
  refusals: z.int(),
  /** Whether a person has set it going at a usage limit, which they may know to have been lifted. */
  insists: z.boolean(),
});

const noTime = (): Pick<Run, "resumes_at"> => ({ resumes_at: null });

export const order = definePart({
  name: "order",
  fields: ["parent", "after", "resumes_at"],
  state: { schema: State, initial: { subtask: null, is_released: false, refusals: 0, insists: false } },
  on: {
    run_created: ({ parent = null, subtask = null, settings: { after = [] } }) => ({
      parent,
      after,
      state: { subtask },
    }),
    draft_edited: ({ settings: { after = [] } }) => ({ after }),
    wait_ended: () => ({ state: { is_released: true } }),
    limit_reached: ({ tried }, { state }) => ({ state: { refusals: state.refusals + Number(tried), insists: false } }),
    turn_finished: ({ complete }) => (complete ? { state: { refusals: 0, insists: false } } : {}),
    run_queued({ reason }, { run }) {
      const isByHand = reason === undefined && !isActive(run) && run.reason_code === "rate_limit";
      return { resumes_at: null, ...(isByHand && { state: { refusals: 0, insists: true } }) };
    },
    // Only the Vibe that knows a code can tell what its time is for.
    paused: ({ code, resumes_at = null }) => ({ resumes_at: PauseCode.options.includes(code) ? resumes_at : null }),
    run_finished: noTime,
  },
  refuses: {
    // One that is brought back before it began is a draft. With other settings it would land elsewhere.
    edit: (run) => run.parent !== null && refusal(run, "is a subtask. Start it, and send it a follow-up instead."),
    // Here, since the parts that would give a vaguer reason are asked before any stage.
    stop: (run) =>
      leavesItToSubtasks(run) &&
      refusal(run, "has subtasks, and no turn of its own. Cancel it to stop them all.", {
        action: "cancel",
        target: run.id,
      }),
    startService: (run) =>
      leavesItToSubtasks(run) &&
      refusal(run, "has subtasks at work, and no worktree meanwhile. Try one of them, or wait until they have ended."),
    pr: (run) => run.parent !== null && inParent(run, "has the pull request"),
    undo: (run) => run.parent !== null && run.outcome === "merged" && inParent(run, "can be undone"),
  },
});

function leavesItToSubtasks({ status, subtasks }: Run): boolean {
  return status !== "done" && subtasks.some(({ outcome }) => !outcome);
}

function inParent(run: Run, what: string): ErrorBody {
  return refusal(run, `is a subtask. Only the whole, ${run.parent}, ${what}.`, {
    action: "show",
    target: run.parent ?? "",
  });
}

/** Whether the run has still to see that its turn has come. */
export function isHeldBack(run: Run): boolean {
  const { parent, after, settings } = run;
  return (
    !order.stateOf(run).is_released &&
    (parent !== null || after.length > 0 || (settings.at ?? settings.stacked_on) !== undefined)
  );
}
