import type { Run } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { printableLine } from "../terminal/printable.ts";
import { yellow } from "../terminal/style.ts";

const MAX_EVENTS = 50;

/** The notices that creating or starting runs has just logged, for a command that doesn't stay to follow them. */
export async function freshNotices(seam: Seam, runs: Run[]): Promise<string[]> {
  const messages = new Set<string>();
  for (const { id, seq } of runs) {
    const limit = Math.min(seq, MAX_EVENTS);
    const events = (await seam.call("events", { run: id, after: seq - limit, limit })).map(({ event }) => event);
    const cause = events.findLastIndex(({ type }) => type !== "notice");
    for (const event of events.slice(cause + 1)) if (event.type === "notice") messages.add(event.message);
  }
  return [...messages].map((message) => yellow(printableLine(message)));
}
