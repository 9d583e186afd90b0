import type { Run } from "./run.ts";
import type { Budget } from "./settings.ts";
import { count, formatDuration } from "./wording.ts";

/** The part of a budget that a run has used up, as `its budget of …` goes on. What wasn't reported can't be. */
export function exhaustedPart(
  { usage, active_ms }: Pick<Run, "usage" | "active_ms">,
  budget: Budget = {},
): string | undefined {
  const { tokens = Infinity, cost = Infinity, minutes = Infinity } = budget;
  if ((usage.total_tokens ?? 0) >= tokens) return count(tokens, "token");
  if ((usage.cost ?? 0) >= cost) return `${cost} ${usage.currency ?? ""}`.trim();
  return active_ms >= minutes * 60_000 ? `${formatDuration(minutes * 60_000)} of active time` : undefined;
}

/** `["61,000 of 100,000 tokens", "cost unknown, of 2"]`: one phrase for each limit that is set. */
export function describeBudget({ usage, active_ms, settings: { budget = {} } }: Run): string[] {
  const { tokens, cost, minutes } = budget;
  const phrases = [
    tokens && `${usage.total_tokens?.toLocaleString("en") ?? "unknown"} of ${count(tokens, "token")}`,
    cost && `${usage.cost?.toFixed(2) ?? "unknown"} of ${cost.toFixed(2)} ${usage.currency ?? "in cost"}`,
    minutes && `${formatDuration(active_ms)} of ${formatDuration(minutes * 60_000)}`,
  ];
  return phrases.filter((phrase) => typeof phrase === "string");
}
