import { z } from "zod";
import type { ErrorBody } from "../errors.ts";
import { TakeBackEdit } from "../events/take-back.ts";
import { checkout, isReady } from "../parts/checkout.ts";
import { refusal, wrongState } from "../parts/part.ts";
import { isDelivered } from "../parts/published.ts";
import { isInTurn, isReviewersTurn, session } from "../parts/session.ts";
import { isActive, isQuestion, isWorking, type Run } from "../run.ts";
import { approvedAt } from "./gate.ts";
import { merge } from "./merge.ts";
import { defineStage } from "./stage.ts";
import { terminal } from "./terminal.ts";

const TakeBack = TakeBackEdit.extend({
  /** An undone one is remembered only until an agent that may have heard of it is told. */
  is_undone: z.boolean(),
  /** Whether a turn has begun since it was made. */
  is_heard: z.boolean(),
  /** Until a turn that told of it, or of its undoing, is complete. */
  is_news: z.boolean(),
});
export type TakeBack = z.infer<typeof TakeBack>;

const State = z.object({
  pending: TakeBackEdit.extend({ undo: z.boolean() }).nullable(),
  /** Oldest first. */
  made: z.array(TakeBack),
  /**
   * It is `open` from an edit until the checks have passed on it, and nothing is then handed to the agent. A run that
   * pauses instead is `held`, and the next such edit sets it going again.
   */
  outcome: z.enum(["open", "held"]).nullable(),
});
type State = z.infer<typeof State>;
type Change = { state?: Partial<State> };

const settled = (): Change => ({ state: { outcome: null } });

/** Takes a file or a hunk out of the change, as the user's own edit. */
export const takeBack = defineStage({
  name: "take_back",
  commands: ["takeBack", "putBack"],
  state: { schema: State, initial: { pending: null, made: [], outcome: null } },

  on: {
    take_back_started: ({ take_back, path, old_path, line, before, after, by, undo }, { run }): Change => ({
      state: {
        pending: { take_back, path, old_path, line, before, after, by, undo },
        outcome: isActive(run) ? "open" : null,
      },
    }),
    take_back_abandoned: () => ({ state: { pending: null } }),
    taken_back({ take_back, path, old_path, line, before, after, by }, { state }) {
      const edit = { take_back, path, old_path, line, before, after, by };
      const made = [...state.made, { ...edit, is_undone: false, is_heard: false, is_news: true }];
      return { state: { pending: null, made } };
    },
    put_back({ take_back }, { state }) {
      const made = state.made.flatMap((each) => {
        if (each.take_back !== take_back) return each;
        return each.is_heard ? { ...each, is_undone: true, is_news: true } : [];
      });
      return { state: { pending: null, made } };
    },
    turn_started: (_event, { run, state }): Change =>
      isReviewersTurn(run)
        ? {}
        : { state: { outcome: null, made: state.made.map((each) => ({ ...each, is_heard: true })) } },
    turn_finished({ complete }, { run, state }): Change {
      if (!complete || run.phase !== "build" || session.stateOf(run).turn !== "prompt") return {};
      return { state: { made: state.made.flatMap((each) => (each.is_undone ? [] : { ...each, is_news: false })) } };
    },
    paused({ code }, { state }): Change {
      const isHeld = state.outcome === "open" && (code === "no_changes" || code === "checks_failed");
      return { state: { outcome: isHeld ? "held" : null } };
    },
    run_queued: (_event, { run }) => (isActive(run) ? {} : settled()),
    checks_passed: settled,
    checks_excused: settled,
    approval_requested: settled,
    run_finished: settled,
    rewound: () => ({ state: { made: [], outcome: null } }),
  },

  isUnfinished: (_run, { pending }) => pending !== null,
  refuses: {
    takeBack: whyNotEditable,
    putBack: (run, { made }) =>
      whyNotEditable(run) ||
      (made.every(({ is_undone }) => is_undone) && refusal(run, "has had nothing taken back, so there is no undo.")),
  },
});

/** The take-backs that can be undone, oldest first. */
export function takeBacksOf(run: Run): TakeBack[] {
  return takeBack.stateOf(run).made.filter(({ is_undone }) => !is_undone);
}

function whyNotEditable(run: Run): ErrorBody | false {
  if (isQuestion(run)) return refusal(run, "is a question, and changes no code.");
  if (run.outcome === "discarded")
    return refusal(run, "is discarded. Bring it back first.", { action: "undo", target: run.id });
  if (run.status === "done") return refusal(run, "is done, and its worktree is gone. Create a new task instead.");
  if (isDelivered(run) || merge.isUnfinished(run) || (isWorking(run) && run.phase === "merge" && approvedAt(run)))
    return refusal(run, "is landing, so its files can't change now.");
  if (terminal.isUnfinished(run)) return refusal(run, "is open in a terminal. Exit the agent there first.");
  if (isInTurn(run) || (isWorking(run) && run.queue.length > 0))
    return refusal(run, "has an agent at work on its files. Stop it, or wait for the end of its turn.");
  if (!isReady(run)) return refusal(run, "has no worktree ready. Start or resume it, then try again.");
  if (run.phase === "spec" || run.phase === "plan")
    return refusal(run, `has no approved ${run.phase} yet, so its code may not change. Approve that first.`);
  // The next checkpoint would take the edit for the reviewer's, and set it aside.
  return checkout.stateOf(run).read_only && wrongState(run, "Its review isn't over. Let that finish first.");
}
