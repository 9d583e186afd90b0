// The conversation: what the agent has still to be told, what it knows, and what it has used.
import { z } from "zod";
import type { EventOf, RunEvent } from "../events.ts";
import { LIMITS } from "../limits.ts";
import type { Message, Run } from "../run.ts";
import { CostCount, countCost, newCostCount, sharesAfter, usageAfter, withAgentLast } from "../spending.ts";
import { CallId } from "../values.ts";
import { definePart, type Before } from "./part.ts";

export const session = definePart({
  name: "session",
  fields: ["session", "queue", "todo", "usage", "shares", "silent"],
  state: {
    schema: z.object({
      turns: z.int(),
      /** From a turn's start until its edits have been looked at. A host that dies in between leaves it set. */
      has_unsaved_turn: z.boolean(),
      open_calls: z.array(CallId),
      builder_cost: CostCount,
      reviewer_cost: CostCount,
      /** The turn that the files went back to, until the agent has been told. */
      rewound_to: z.int().nullable(),
    }),
    initial: {
      turns: 0,
      has_unsaved_turn: false,
      open_calls: [],
      builder_cost: newCostCount(),
      reviewer_cost: newCostCount(),
      rewound_to: null,
    },
  },

  onEvery: (event, { run }) => ({ silent: isSilentAfter(run, event) }),
  on: {
    run_created: taskQueued,
    draft_edited: taskQueued,
    run_queued: ({ agent }, { run }) => (agent && agent !== run.agent ? { session: null } : {}),
    message_queued: ({ message: id, kind, text, text_file, images }, { run }) => ({
      queue: [...run.queue, { id, kind, text, text_file, images, sent: false }],
    }),
    session_lost: () => ({ session: null }),
    agent_started({ agent, session: id, memory, model = null, reviewer, cost_scope }, { run, state }) {
      const shares = withAgentLast(run.shares, agent);
      if (reviewer) return { shares, state: { reviewer_cost: newCostCount(cost_scope) } };
      const earlier = run.session?.id === id ? state.builder_cost : newCostCount();
      return {
        shares,
        session: { id, memory, model, informed: memory === "resumed", cost: earlier.last },
        state: { builder_cost: { ...earlier, scope: cost_scope ?? earlier.scope, is_new: true } },
      };
    },
    turn_started: ({ turn, messages }, { run }) => ({
      queue: run.queue.map((message) => (messages.includes(message.id) ? { ...message, sent: true } : message)),
      state: { turns: turn, has_unsaved_turn: true },
    }),
    agent_text: (_event, { run }) => informed(run),
    agent_thought: (_event, { run }) => informed(run),
    agent_plan: ({ entries }, { run }) => (isReviewersTurn(run) ? {} : { todo: entries }),
    tool_called: ({ call }, { run, state }) => ({
      ...informed(run),
      state: { open_calls: [...state.open_calls, call] },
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
    turn_finished({ complete }, { run }) {
      if (!complete) return {};
      const queue = run.queue.filter(({ sent }) => !sent);
      return { ...informed(run), queue, state: run.phase === "build" ? { rewound_to: null } : {} };
    },
    committed: saved,
    validation_started: saved,
    approval_requested: ({ kind }) => (kind === "permission" ? {} : saved()),
    terminal_opened: saved,
    paused: stopped,
    run_finished: stopped,
    rewound: ({ turn }, { run }) => ({ queue: run.queue.filter(outlastsRewind), state: { rewound_to: turn } }),
    // The person has taken over whatever the hosted agent was doing, unless there is still nothing to check.
    terminal_closed: (_event, { run }) =>
      run.changes.files > 0
        ? { queue: run.queue.filter(({ sent, kind }) => !sent && kind !== "task" && kind !== "build") }
        : {},
  },

  refuses: {
    send: ({ id, queue }) =>
      queue.length >= LIMITS.queuedMessages && {
        code: "too_large",
        message: `Run ${id} has ${LIMITS.queuedMessages} messages queued. Let the agent catch up.`,
      },
  },
});

/** How many turns agents have begun in the run. */
export function turnCount(run: Run): number {
  return session.stateOf(run).turns;
}

/** Whose edits the worktree may hold, beyond its last checkpoint. */
export function lastEditor(run: Run): "agent" | "outside" {
  return session.stateOf(run).has_unsaved_turn ? "agent" : "outside";
}

function saved(): { state: { has_unsaved_turn: boolean } } {
  return { state: { has_unsaved_turn: false } };
}

/** A driver makes a checkpoint before it stops. A run that had none, such as an interrupted one, is as it was. */
function stopped(_event: RunEvent, { run }: Before<object>): Partial<ReturnType<typeof saved>> {
  return run.status === "running" || run.status === "waiting" ? saved() : {};
}

function taskQueued({ prompt, prompt_file, images }: EventOf<"run_created" | "draft_edited">): Pick<Run, "queue"> {
  return { queue: [{ id: "task", kind: "task", text: prompt, text_file: prompt_file, images, sent: false }] };
}

function isReviewersTurn({ phase }: Run): boolean {
  return phase === "review";
}

function informed(run: Run): Partial<Pick<Run, "session">> {
  const isNews = !isReviewersTurn(run) && run.session?.informed === false;
  return isNews ? { session: run.session && { ...run.session, informed: true } } : {};
}

/** What was said about the abandoned work no longer applies. A request that was never sent still does. */
function outlastsRewind({ kind, sent }: Message): boolean {
  return kind === "task" || kind === "build" || (!sent && (kind === "follow_up" || kind === "rejection"));
}

/** A follow-up or a new budget is a person's doing, and says nothing of the agent. */
function isSilentAfter({ silent }: Run, event: RunEvent): boolean {
  if (event.type === "notice") return event.silent === true;
  return silent && (event.type === "message_queued" || event.type === "budget_changed");
}
