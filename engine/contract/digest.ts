// "Since you last looked": what happened to some runs, in a few lines. They can hold an agent's text.
import { z } from "zod";
import type { Envelope, EventOf, EventType } from "./events.ts";
import { groupOf } from "./groups.ts";
import type { Run } from "./run.ts";
import { describePause } from "./status.ts";
import { RunId, type Outcome, type PauseCode } from "./values.ts";
import { commandInBrief, count, firstLine, listNames, nameIn } from "./wording.ts";

export const DigestLine = z.object({
  /** Of the latest thing that it tells of. */
  at: z.string(),
  tone: z.enum(["good", "bad", "asking", "waiting", "plain"]),
  runs: z.array(z.object({ id: RunId, title: z.string() })),
  text: z.string(),
});
export type DigestLine = z.infer<typeof DigestLine>;

/** A run as it is now, and its events. Only those that `isNews` keeps are needed. */
export interface RunStory {
  run: Run;
  events: Envelope[];
}

interface Scene {
  run: Run;
  /** The run's other news, before and after the event. */
  earlier: Envelope[];
  later: Envelope[];
  /** The news just before the event, even if the user has seen it. */
  previous: Envelope["event"] | undefined;
  agentName: (id: string) => string;
}

/** `what` follows the ids of one run or of several, so it is in the past tense and has no "its". */
interface Happening {
  tone: DigestLine["tone"];
  what: string;
}

/** The user brought these about, or asked for the wait, so they are no news. */
const EXPECTED_PAUSES = new Set<string>([
  "rejected",
  "in_terminal",
  "stopped",
  "rewound",
  "restored",
  "pull_request",
  "scheduled",
  "after",
  "subtasks",
] satisfies PauseCode[]);

/** Any other outcome is the user's doing, or has an event of its own. */
const ENDINGS: Partial<Record<Outcome, Happening>> = {
  answered: { tone: "good", what: "got an answer" },
  unchanged: { tone: "plain", what: "found nothing to change" },
};

const TELLERS: { [Type in EventType]?: (event: EventOf<Type>, scene: Scene) => Happening | false | undefined } = {
  run_started: (_event, { run, earlier, later }) =>
    run.status === "running" && earlier.length + later.length === 0 && { tone: "plain", what: "began to work" },
  run_queued({ agent, agent_name, reason }, { earlier, later, previous, agentName }) {
    const last = earlier.at(-1)?.event;
    // The line of the usage limit says how it ended.
    const wasAtLimit = last?.type === "limit_reached" || (last?.type === "paused" && last.code === "rate_limit");
    const wasForRoom = previous?.type === "paused" && previous.code === "runner_full";
    if (!reason || wasAtLimit || wasForRoom) return undefined;
    // What came of it says more.
    if (!agent && later.some(({ event }) => event.type !== "run_started")) return undefined;
    if (!agent && previous?.type === "paused" && ["after", "scheduled"].includes(previous.code))
      return { tone: "plain", what: "began to work" };
    const who = agent ? ` with ${agent_name ?? agentName(agent)}` : "";
    return { tone: "plain", what: `went on${who}: ${firstLine(reason, 120)}` };
  },
  message_queued(_event, { earlier, later }) {
    if (later.some(({ event }) => event.type === "message_queued")) return undefined;
    const rounds = earlier.filter(({ event }) => event.type === "message_queued").length + 1;
    return {
      tone: "plain",
      what: `went back to the agent to fix failing checks${rounds > 1 ? `, ${rounds} times` : ""}`,
    };
  },
  conflicts_found: ({ files }) => ({ tone: "plain", what: `met a conflict in ${listNames(files, 3)}` }),
  approval_requested: (event, { run }) =>
    run.approvals.some(({ id }) => id === event.approval) && { tone: "asking", what: requestOf(event) },
  limit_reached: ({ agent_name }, scene) => atLimit(`the usage limit of ${agent_name}`, scene),
  paused({ code, name }, scene) {
    // Older logs have only the pause.
    if (code === "rate_limit")
      return scene.earlier.at(-1)?.event.type !== "limit_reached" && atLimit("a usage limit", scene);
    const hasEnded = scene.later.some(({ event }) => event.type === "run_finished");
    if (EXPECTED_PAUSES.has(code) || nextStart(scene) || hasEnded) return undefined;
    const below = scene.run.settings.stacked_on;
    if (code === "runner_full") return { tone: "waiting", what: "found no room on the runner yet" };
    if (code === "stacked") return { tone: "waiting", what: `began to wait for ${below}` };
    if (code === "stack_broken") return { tone: "asking", what: `paused, since ${below} was discarded` };
    return { tone: toneOfStop(scene), what: `paused: ${name ?? describePause(code) ?? nameIn({}, code)}` };
  },
  subtasks_started: (_event, { run }) => ({
    tone: "plain",
    what: `split into ${count(run.subtasks.length, "subtask")}`,
  }),
  interrupted: () => ({ tone: "bad", what: "got interrupted" }),
  merged: ({ base }, { run }) => ({
    tone: "good",
    what: `${run.checks.length > 0 && run.checks.every(({ passed }) => passed) ? "passed the checks and " : ""}merged into ${run.parent ?? base}`,
  }),
  pull_request_opened: ({ url }) => ({ tone: "good", what: `opened ${url}` }),
  comment_seen(_event, { earlier, later }) {
    if (later.some(({ event }) => event.type === "comment_seen")) return undefined;
    const comments = earlier.filter(({ event }) => event.type === "comment_seen").length + 1;
    return { tone: "plain", what: `got ${count(comments, "comment")} on the forge` };
  },
  run_finished({ status, outcome, error }) {
    if (status === "failed") return { tone: "bad", what: `failed${error ? `: ${firstLine(error.message, 120)}` : ""}` };
    return outcome && Object.hasOwn(ENDINGS, outcome) && ENDINGS[outcome];
  },
};

function nextStart({ later }: Scene): EventOf<"run_queued"> | undefined {
  return later.map(({ event }) => event).find((event) => event.type === "run_queued");
}

function toneOfStop({ run }: Scene): Happening["tone"] {
  return groupOf(run) === "Needs you" ? "asking" : "waiting";
}

function atLimit(limit: string, scene: Scene): Happening | undefined {
  const next = nextStart(scene);
  if (!next) return { tone: toneOfStop(scene), what: `reached ${limit}` };
  if (next.agent)
    return {
      tone: "waiting",
      what: `reached ${limit}, and ${next.agent_name ?? scene.agentName(next.agent)} took over`,
    };
  // Of several tries, only the last is told.
  if (scene.later.some(({ event }) => event.type === "limit_reached")) return undefined;
  return { tone: "waiting", what: `reached ${limit}, and went on later` };
}

function requestOf({ kind, command, title }: EventOf<"approval_requested">): string {
  if (kind === "merge") return "came to the merge gate";
  if (kind === "spec" || kind === "plan") return `wrote a ${kind} for you to read`;
  return command ? `asked to run ${commandInBrief(command)}` : `asked: ${firstLine(title)}`;
}

/** Whether a digest can have a use for an event. Few have one. */
export function isNews({ event }: Envelope): boolean {
  if (event.type === "message_queued") return event.kind === "check_failure" || event.kind === "ci_failure";
  if (event.type === "approval_requested") return !event.automatic;
  if (event.type === "comment_seen") return event.reply_to === undefined;
  return Object.hasOwn(TELLERS, event.type);
}

/** What happened after a time, oldest first. Runs to which the same happened share a line. */
export function digestOf(stories: RunStory[], since: string, agentName = (id: string): string => id): DigestLine[] {
  const told = stories.flatMap(({ run, events }) => {
    const all = events.filter(isNews);
    const news = all.filter(({ at }) => Date.parse(at) > Date.parse(since));
    return news.flatMap(({ at, seq, event }, index) => {
      const previous = all.findLast((other) => other.seq < seq)?.event;
      const scene = { run, earlier: news.slice(0, index), later: news.slice(index + 1), previous, agentName };
      // TypeScript can't see that the teller and the event have the same type.
      const happening = TELLERS[event.type]?.(event as never, scene);
      return happening ? [{ ...happening, at, run }] : [];
    });
  });
  const lines = new Map<string, Omit<DigestLine, "text"> & Happening>();
  for (const { at, tone, what, run } of told.toSorted(byTime)) {
    const key = `${tone} ${what}`;
    const others = lines.get(key)?.runs.filter(({ id }) => id !== run.id) ?? [];
    lines.set(key, { at, tone, what, runs: [...others, { id: run.id, title: run.title }] });
  }
  return [...lines.values()].toSorted(byTime).map(({ what, ...line }) => ({ ...line, text: `${idsOf(line)} ${what}` }));
}

function byTime(first: { at: string }, second: { at: string }): number {
  return Date.parse(first.at) - Date.parse(second.at);
}

function idsOf({ runs }: Pick<DigestLine, "runs">): string {
  const ids = runs.map(({ id }) => id);
  return ids.length > 6 ? listNames(ids, 5) : new Intl.ListFormat("en-GB").format(ids);
}

/** `23:31` on the day of `now`, and otherwise `Mon 4 Jan, 23:31`, in the reader's time zone unless one is given. */
export function clockTime(at: string, now: number, timeZone?: string): string {
  const format = (time: number, parts: Intl.DateTimeFormatOptions): string =>
    new Date(time).toLocaleString("en-GB", { ...parts, timeZone });
  const time = Date.parse(at);
  const differsIn = (parts: Intl.DateTimeFormatOptions): boolean => format(time, parts) !== format(now, parts);
  const clock = format(time, { timeStyle: "short" });
  if (!differsIn({ dateStyle: "short" })) return clock;
  const year = differsIn({ year: "numeric" }) ? ` ${format(time, { year: "numeric" })}` : "";
  return `${format(time, { weekday: "short" })} ${format(time, { day: "numeric", month: "short" })}${year}, ${clock}`;
}

export function digestHeading(
  { since, is_first_look }: { since: string; is_first_look: boolean },
  now: number,
): string {
  return is_first_look ? "In the last 24 hours" : `Since you last looked (${clockTime(since, now)})`;
}
