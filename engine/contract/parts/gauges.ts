// What the agent says of itself: its options, how full its context is, and how near its usage limit.
import type { Run } from "../run.ts";
import { definePart } from "./part.ts";
import { isReviewersTurn } from "./session.ts";

type Gauges = Pick<Run, "options" | "context" | "usage_limit">;

export const gauges = definePart({
  name: "gauges",
  fields: ["options", "context", "usage_limit"],
  on: {
    run_queued: ({ agent }) => (agent ? { options: [], context: null, usage_limit: null } : {}),
    agent_started: ({ reviewer, memory }) => (reviewer || memory === "resumed" ? {} : { context: null }),
    options_reported: ({ options }, { run }) => ofBuilder(run, { options }),
    context_reported: ({ used, size }, { run }) => ofBuilder(run, { context: { used, size } }),
    limit_reported: ({ limit }, { run }) => ofBuilder(run, { usage_limit: limit }),
  },
});

function ofBuilder(run: Run, change: Partial<Gauges>): Partial<Gauges> {
  return isReviewersTurn(run) ? {} : change;
}

/** From 0 to 100. */
export function percentOf({ used, size }: NonNullable<Run["context"]>): number {
  return Math.min(100, Math.round((used / size) * 100));
}

export function describeContext({ context }: Run): string | undefined {
  return context ? `${percentOf(context)}% of context` : undefined;
}

/** Undefined while the agent has nothing to warn of, and once the limit has been reset. */
export function describeUsageLimit({ usage_limit: limit }: Run, now = Date.now()): string | undefined {
  if (!limit || (limit.resets_at && Date.parse(limit.resets_at) <= now)) return undefined;
  const name = `the ${limit.window ? `${limit.window.replaceAll("_", " ")} ` : "usage "}limit`;
  const share = limit.used === undefined ? undefined : `${Math.round(limit.used * 100)}% of ${name}`;
  const words = limit.status === "reached" ? `Reached ${name}` : (share ?? (limit.status === "near" && `Near ${name}`));
  const time =
    limit.resets_at &&
    new Date(limit.resets_at).toLocaleString("en", {
      weekday: "short",
      hour: "2-digit",
      minute: "2-digit",
      hourCycle: "h23",
    });
  return words ? words + (time ? `, resets ${time}` : "") : undefined;
}
