// What a conversation needs to know of the run's past, and the fold doesn't keep.
import { addTokens, type Tokens } from "../agents/tokens.ts";
import type { RunEvent } from "../contract/events.ts";
import { notices } from "../contract/transitions.ts";
import type { Journal } from "../store/journal.ts";
import { LogReader } from "../store/log-reader.ts";

/** Logs those of the notices that the run hasn't had yet. */
export async function noticeOnce(journal: Journal, messages: string[]): Promise<void> {
  if (messages.length === 0) return;
  const unsaid = new Set(messages);
  for await (const event of eventsOf(journal)) if (event.type === "notice") unsaid.delete(event.message);
  await journal.write(...notices([...unsaid]));
}

export async function tokensOfSession(journal: Journal, session: string): Promise<Tokens> {
  const reports: Tokens[] = [];
  let isItsTurn = false;
  for await (const event of eventsOf(journal)) {
    if (event.type === "agent_started") isItsTurn = event.session === session;
    if (event.type === "usage_reported" && isItsTurn) reports.push(event);
  }
  return addTokens(reports);
}

/** Whether the run has already paused over an error that came before the turn that is now due could start. */
export async function hasFailedToOpen(journal: Journal): Promise<boolean> {
  let hasTurned = false;
  let hasFailed = false;
  for await (const event of eventsOf(journal)) {
    if (event.type === "turn_started") [hasTurned, hasFailed] = [true, false];
    if (event.type === "paused" && event.code === "turn_incomplete" && !hasTurned) hasFailed = true;
    // A turn answers only for the stop that follows it.
    if (event.type === "run_started" || event.type === "phase_started") hasTurned = false;
  }
  return hasFailed;
}

async function* eventsOf(journal: Journal): AsyncIterable<RunEvent> {
  await journal.write();
  for await (const batch of new LogReader(journal.folder).read()) yield* batch.map(({ event }) => event);
}
