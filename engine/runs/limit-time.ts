// When a usage limit ends. ACP has no field for that, so each agent says it in its own way, or not at all.
import type { UsageLimit } from "../contract/offers.ts";
import { timeIn } from "../system/time-words.ts";

const MINUTE_MS = 60_000;
/** The waits after each refusal that names no time. After the last, the run pauses for a person. */
export const RETRY_MINUTES = [1, 2, 5, 15, 30, 60, 120, 240];
/** No agent's window is longer than a month, so a later time is a misreading. */
const LONGEST_MS = 32 * 24 * 60 * MINUTE_MS;
/** A time of day that has only just passed doesn't mean tomorrow. */
const JUST_PASSED_MS = 10 * MINUTE_MS;
const LEAD = /\b(?:resets?|try again|retry|available again)\b(.{0,80})/i;
const SPAN = /^\s*(?:in|after)\s+(?=\d)/i;

/**
 * Undefined if the agent names no time that is still to come.
 *
 * @param reported The last that the agent said of its limit, which may be about an earlier one.
 */
export async function limitEndsAt(
  answer: string,
  reported: UsageLimit | null,
  now: number,
): Promise<number | undefined> {
  const stated = Date.parse(reported?.resets_at ?? "");
  const told = await timeInAnswer(answer, now);
  const times =
    reported?.status === "reached" ? [stated, told] : [told, reported?.status === "near" ? stated : undefined];
  return times.find((time) => time !== undefined && time > now && time < now + LONGEST_MS);
}

async function timeInAnswer(answer: string, now: number): Promise<number | undefined> {
  const words = LEAD.exec(answer)?.[1];
  if (words === undefined) return undefined;
  const found = await (SPAN.test(words)
    ? timeIn(words.replace(SPAN, "in "), now)
    : timeIn(words, now - JUST_PASSED_MS));
  // A time in words has lost its seconds.
  return found && found.time + (SPAN.test(words) ? 0 : MINUTE_MS);
}
