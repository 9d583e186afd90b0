// A session is stored nowhere but in the settings of its runs.
import type { ListSessionsResponse } from "@agentclientprotocol/sdk";
import { VibeError } from "../contract/errors.ts";
import type { Run } from "../contract/run.ts";

const PAGE = 100;

/** A run that was begun elsewhere is a session too. */
function sessionOf({ settings, uuid }: Run): string {
  return settings.editor_session ?? uuid;
}

/** Oldest first. */
export function runsOf(session: string, runs: Run[]): Run[] {
  return runs.filter((run) => sessionOf(run) === session);
}

/** Each session as its latest run has it, the last to change first. */
export function listSessions(runs: Run[], cwd: string, cursor?: string | null): ListSessionsResponse {
  if (cursor && !/^\d{1,9}$/.test(cursor))
    throw new VibeError("invalid_input", "That cursor is not one that Vibe gave. List from the start.");
  const start = Number(cursor ?? 0);
  const latest = [...new Map(runs.map((run) => [sessionOf(run), run])).values()];
  const sessions = latest
    .toSorted((first, second) => second.updated_at.localeCompare(first.updated_at))
    .slice(start, start + PAGE)
    .map((run) => ({ sessionId: sessionOf(run), cwd, title: `${run.id} ${run.title}`, updatedAt: run.updated_at }));
  return { sessions, ...(latest.length > start + PAGE && { nextCursor: String(start + PAGE) }) };
}
