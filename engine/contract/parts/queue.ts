// What the agent has still to be told.
import { z } from "zod";
import type { EventOf } from "../events.ts";
import { LIMITS } from "../limits.ts";
import type { Message, Run } from "../run.ts";
import { definePart } from "./part.ts";
import { isInTurn, isReviewersTurn } from "./session.ts";

const SLASH_COMMAND = /^\/[\w:.-]+(\s|$)/;

export const queue = definePart({
  name: "queue",
  fields: ["queue"],
  state: {
    /** Whether a person has stopped the agent, and has since set the run going only with a message that it hasn't got. */
    schema: z.object({ is_halted: z.boolean() }),
    initial: { is_halted: false },
  },
  on: {
    run_created: taskQueued,
    draft_edited: taskQueued,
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
      answers && text && !isReviewersTurn(run)
        ? { queue: [...run.queue, { id, kind: "answer" as const, text, text_file, sent: true }] }
        : {},
    turn_started: ({ messages }, { run }) => ({
      queue: run.queue.map((message) => {
        if (messages.includes(message.id)) return { ...message, sent: true };
        return isReviewersTurn(run) ? message : forLaterTurn(message);
      }),
      state: { is_halted: false },
    }),
    turn_finished({ complete, stopped }, { run }) {
      if (complete) return { queue: run.queue.filter(({ sent }) => !sent) };
      return stopped ? { queue: afterStop(run), state: { is_halted: true } } : {};
    },
    paused: ({ code }, { run }) => ({
      ...(code === "stopped" && { queue: afterStop(run) }),
      state: { is_halted: code === "stopped" },
    }),
    run_finished: ({ status }) => ({ state: { is_halted: status === "cancelled" } }),
    run_queued: (_event, { run }) =>
      run.queue.every(({ sent, kind }) => sent || kind === "task") ? { state: { is_halted: false } } : {},
    checks_requested: (_event, { run }) => withoutFailures(run),
    checks_waived: (_event, { run }) => withoutFailures(run),
    settings_changed: ({ checks, setup }, { run }) => ((checks ?? setup) && !isInTurn(run) ? withoutFailures(run) : {}),
    rewound: (_event, { run }) => ({ queue: run.queue.filter(outlastsRewind) }),
    // The person has taken over whatever the hosted agent was doing, unless there is still nothing to check.
    terminal_closed: (_event, { run }) =>
      run.changes.files > 0
        ? { queue: run.queue.filter(({ sent, kind }) => !sent && kind !== "task" && kind !== "build") }
        : {},
  },

  refuses: {
    send: (run) =>
      run.queue.length >= LIMITS.queuedMessages && {
        code: "too_large",
        message: `Run ${run.id} has ${LIMITS.queuedMessages} messages queued. Let the agent catch up.`,
      },
  },
});

/** An agent takes a prompt for one of its own commands only if it begins with the command, and holds nothing else. */
export function isSlashCommand({ kind, text }: Pick<Message, "kind" | "text">): boolean {
  return (kind === "task" || kind === "follow_up") && SLASH_COMMAND.test(text.trimStart());
}

/** A slash command has a turn to itself. Any other turn takes the messages that are due before the next such command. */
export function messagesOfNextTurn({ queue: messages }: Run): Message[] {
  const due = messages.toSorted((first, second) => rankOf(first) - rankOf(second));
  const index = due.findIndex(isSlashCommand);
  const taken = index < 0 ? due : due.slice(0, Math.max(index, 1));
  return messages.filter((message) => taken.includes(message));
}

/** The task and what is unfinished are due first, and then what can't wait. */
function rankOf({ kind, sent, now }: Message): number {
  if (sent || kind === "task") return 0;
  return now ? 1 : 2;
}

/** A message that a turn begins without must neither stop that turn nor end with it. */
function forLaterTurn({ now: _now, ...message }: Message): Message {
  return { ...message, sent: false };
}

function changed(run: Run, ids: string[], change: Partial<Message>): Pick<Run, "queue"> {
  return { queue: run.queue.map((message) => (ids.includes(message.id) ? { ...message, ...change } : message)) };
}

/** What a person has stopped, the agent is not told to finish. One that never answered may not have heard it, though. */
function afterStop({ queue: messages, session }: Run): Message[] {
  return session?.informed
    ? messages.filter(({ sent }) => !sent)
    : messages.map((message) => ({ ...message, sent: false }));
}

/** A person has seen to the failure that the agent was to fix. */
function withoutFailures(run: Run): Pick<Run, "queue"> {
  return { queue: run.queue.filter(({ kind }) => kind !== "check_failure") };
}

function taskQueued({ prompt, prompt_file, images }: EventOf<"run_created" | "draft_edited">): Pick<Run, "queue"> {
  return { queue: [{ id: "task", kind: "task", text: prompt, text_file: prompt_file, images, sent: false }] };
}

/** What was said about the abandoned work no longer applies. A request that was never sent still does. */
function outlastsRewind({ kind, sent }: Message): boolean {
  if (kind === "task" || kind === "build" || kind === "forge_context" || kind === "subtask_context") return true;
  return !sent && ["follow_up", "rejection", "comments", "ci_failure"].includes(kind);
}
