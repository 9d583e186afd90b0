// The conversation: what the agent has still to be told, what it knows, and what it has used.
import { z } from "zod";
import type { EventOf, RunEvent } from "../events.ts";
import { LIMITS } from "../limits.ts";
import { isWorking, type Message, type Run } from "../run.ts";
import { CostCount, countCost, newCostCount, sharesAfter, usageAfter, withAgentLast } from "../spending.ts";
import { CallId } from "../values.ts";
import { definePart, wrongState } from "./part.ts";

export const session = definePart({
  name: "session",
  fields: ["session", "queue", "todo", "usage", "shares", "silent"],
  state: {
    schema: z.object({
      turns: z.int(),
      turn_open: z.boolean(),
      open_calls: z.array(CallId),
      builder_cost: CostCount,
      reviewer_cost: CostCount,
      /** The turn that the files went back to, until the agent has been told. */
      rewound_to: z.int().nullable(),
    }),
    initial: {
      turns: 0,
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
    message_queued: ({ message: id, kind, text, text_file, images, now }, { run }) => ({
      queue: [
        ...(run.status === "cancelled" ? afterStop(run) : run.queue),
        { id, kind, text, text_file, images, sent: false, ...(now && { now }) },
      ],
    }),
    message_edited: ({ message, text, text_file }, { run }) => changed(run, [message], { text, text_file }),
    message_withdrawn: ({ message }, { run }) => ({ queue: run.queue.filter(({ id }) => id !== message) }),
    message_hurried: ({ message }, { run }) => changed(run, [message], { now: true }),
    message_steered: ({ message }, { run }) => changed(run, [message], { sent: true }),
    // It stays queued until the turn is complete, so that it is given again if the turn is cut short.
    approval_resolved: ({ approval: id, answers, comment: text, comment_file: text_file }, { run }) =>
      answers && text && !isReviewersTurn(run) ? { queue: [...run.queue, { id, kind: "answer", text, text_file, sent: true }] } : {},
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
      ...changed(run, messages, { sent: true }),
      state: { turns: turn, turn_open: true },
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
    turn_finished({ complete, stopped }, { run }) {
      const state = { turn_open: false, ...(complete && run.phase === "build" && { rewound_to: null }) };
      if (complete) return { ...informed(run), queue: run.queue.filter(({ sent }) => !sent), state };
      return { queue: stopped ? afterStop(run) : run.queue, state };
    },
    paused: ({ code }, { run }) => (code === "stopped" ? { queue: afterStop(run) } : {}),
    interrupted: () => ({ state: { turn_open: false } }),
    run_finished: () => ({ state: { turn_open: false } }),
    rewound: ({ turn }, { run }) => ({ queue: run.queue.filter(outlastsRewind), state: { rewound_to: turn } }),
    // The person has taken over whatever the hosted agent was doing, unless there is still nothing to check.
    terminal_closed: (_event, { run }) =>
      run.changes.files > 0
        ? { queue: run.queue.filter(({ sent, kind }) => !sent && kind !== "task" && kind !== "build") }
        : {},
  },

  refuses: {
    stop: (run) => !isInTurn(run) && wrongState(run, "Its agent is not in a turn."),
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

export function isInTurn(run: Run): boolean {
  return isWorking(run) && session.stateOf(run).turn_open;
}

/** Whether a message can reach the agent now. A reviewer is told nothing in its turn. */
export function isSteerable(run: Run): boolean {
  return isInTurn(run) && !isReviewersTurn(run);
}

/** Whose edits the worktree may hold: the agent's, if a turn began and was not completed. */
export function lastEditor({ queue }: Run): "agent" | "outside" {
  return queue.some(({ sent }) => sent) ? "agent" : "outside";
}

function changed({ queue }: Run, ids: string[], change: Partial<Message>): Pick<Run, "queue"> {
  return { queue: queue.map((message) => (ids.includes(message.id) ? { ...message, ...change } : message)) };
}

/** What a person has stopped, the agent is not told to finish. One that never answered may not have heard it, though. */
function afterStop({ queue, session: conversation }: Run): Message[] {
  return conversation?.informed ? queue.filter(({ sent }) => !sent) : queue.map((message) => ({ ...message, sent: false }));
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
