// The conversation: what the agent knows, whether it is in a turn, and what it has used.
import { z } from "zod";
import type { RunEvent } from "../events.ts";
import { isWorking, type Run } from "../run.ts";
import { CostCount, countCost, newCostCount, sharesAfter, usageAfter, withAgentLast } from "../spending.ts";
import { CallId, isRequest } from "../values.ts";
import { definePart, wrongState, type Before } from "./part.ts";

const State = z.object({
  turns: z.int(),
  /** The turn that is under way. In one for a slash command, the agent is told nothing else. */
  turn: z.enum(["prompt", "command"]).nullable(),
  /** From a turn's start until its edits have been looked at. A host that dies in between leaves it set. */
  has_unsaved_turn: z.boolean(),
  /** Whether the run's owner keeps the agent up between turns. */
  idle: z.boolean(),
  open_calls: z.array(CallId),
  builder_cost: CostCount,
  reviewer_cost: CostCount,
  /** The turn that the files went back to, until the agent has been told. */
  rewound_to: z.int().nullable(),
});
type State = z.infer<typeof State>;

const saved = (): { state: Partial<State> } => ({ state: { has_unsaved_turn: false } });

export const session = definePart({
  name: "session",
  fields: ["session", "todo", "usage", "shares", "silent", "carried_on_in"],
  state: {
    schema: State,
    initial: {
      turns: 0,
      turn: null,
      has_unsaved_turn: false,
      idle: false,
      open_calls: [],
      builder_cost: newCostCount(),
      reviewer_cost: newCostCount(),
      rewound_to: null,
    },
  },

  onEvery: (event, { run }) => ({ silent: isSilentAfter(run, event) }),
  on: {
    run_queued: ({ agent }, { run }) => (agent && agent !== run.agent ? { session: null } : {}),
    session_lost: () => ({ session: null }),
    // The agent kept its conversation there.
    place_left: (_event, { run }) => ({ session: run.kept_ref ? run.session : null }),
    place_lost: () => ({ session: null }),
    carried_on: ({ to }, { run }) => ({ carried_on_in: [...new Set([...run.carried_on_in, to])] }),
    agent_started({ agent, session: id, memory, model = null, reviewer, cost_scope, cost_before = 0 }, { run, state }) {
      const shares = withAgentLast(run.shares, agent);
      if (reviewer) return { shares, state: { reviewer_cost: newCostCount(cost_scope) } };
      const earlier = run.session?.id === id ? state.builder_cost : { ...newCostCount(), last: cost_before };
      return {
        shares,
        session: { id, memory, model, informed: memory === "resumed" || memory === "forked", cost: earlier.last },
        state: { builder_cost: { ...earlier, scope: cost_scope ?? earlier.scope, is_new: true } },
      };
    },
    agent_idled: () => ({ state: { idle: true } }),
    agent_stopped: () => ({ state: { idle: false } }),
    turn_started: ({ turn, command }): { state: Partial<State> } => ({
      state: { turns: turn, turn: command ? "command" : "prompt", has_unsaved_turn: true },
    }),
    agent_text: (_event, before) => informed(before),
    agent_thought: (_event, before) => informed(before),
    agent_plan: ({ entries }, { run }) => (isReviewersTurn(run) ? {} : { todo: entries }),
    tool_called: ({ call }, before) => ({
      ...informed(before),
      state: { open_calls: [...before.state.open_calls, call] },
    }),
    tool_returned: ({ call }, { state }) => ({
      state: { open_calls: state.open_calls.filter((open) => open !== call) },
    }),
    usage_reported(event, { run, state }) {
      const { count, added } = countCost(isReviewersTurn(run) ? state.reviewer_cost : state.builder_cost, event);
      const totals = { usage: usageAfter(run.usage, event, added), shares: sharesAfter(run.shares, event, added) };
      return isReviewersTurn(run)
        ? { ...totals, state: { reviewer_cost: count } }
        : { ...totals, session: run.session && { ...run.session, cost: count.last }, state: { builder_cost: count } };
    },
    turn_finished({ complete }, before) {
      const isTold = complete && before.run.phase === "build" && before.state.turn === "prompt";
      return { ...(complete && informed(before)), state: { turn: null, ...(isTold && { rewound_to: null }) } };
    },
    committed: saved,
    validation_started: saved,
    approval_requested: ({ kind }) => (isRequest(kind) ? {} : saved()),
    terminal_opened: saved,
    paused: stopped,
    run_finished: stopped,
    interrupted: () => ({ state: { turn: null } }),
    rewound: ({ turn }) => ({ state: { rewound_to: turn } }),
  },

  refuses: { stop: (run) => !isInTurn(run) && wrongState(run, "Its agent is not in a turn.") },
});

/** How many turns agents have begun in the run. */
export function turnCount(run: Run): number {
  return session.stateOf(run).turns;
}

export function isInTurn(run: Run): boolean {
  return isWorking(run) && session.stateOf(run).turn !== null;
}

/** Whether a message can reach the agent now. A reviewer is told nothing in its turn. */
export function isSteerable(run: Run): boolean {
  return isInTurn(run) && !isReviewersTurn(run);
}

/** Whether the agent's process outlasts the run's work, in the host that owns the run. */
export function hasIdleAgent(run: Run): boolean {
  return session.stateOf(run).idle;
}

/** Whose edits the worktree may hold, beyond its last checkpoint. */
export function lastEditor(run: Run): "agent" | "outside" {
  return session.stateOf(run).has_unsaved_turn ? "agent" : "outside";
}

export function isReviewersTurn({ phase }: Run): boolean {
  return phase === "review";
}

/** A driver makes a checkpoint before it stops. A run that had none, such as an interrupted one, is as it was. */
function stopped(_event: RunEvent, { run }: Before<State>): { state: Partial<State> } {
  return { state: { turn: null, ...((run.status === "running" || run.status === "waiting") && saved().state) } };
}

/** A slash command's turn carries no brief, so the agent still needs it. */
function informed({ run, state }: Before<State>): Partial<Pick<Run, "session">> {
  const { session: known } = run;
  if (!known || known.informed || isReviewersTurn(run)) return {};
  return state.turn === "command" && known.memory === "briefed" ? {} : { session: { ...known, informed: true } };
}

/** A follow-up or a new setting is a person's doing, and says nothing of the agent. */
function isSilentAfter({ silent }: Run, event: RunEvent): boolean {
  if (event.type === "notice") return event.silent === true;
  return silent && "by" in event;
}
