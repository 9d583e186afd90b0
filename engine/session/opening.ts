// Giving an agent that has just started the conversation that it is to have: its run's, an earlier one, or a new one.
import briefTemplate from "../../resources/prompts/brief.md?raw";
import earlierTemplate from "../../resources/prompts/earlier.md?raw";
import type { Agent } from "../agents/agent.ts";
import { transcriptOf } from "../agents/own-sessions.ts";
import { Refusal } from "../agents/refusal.ts";
import type { EventOf } from "../contract/events.ts";
import { turnCount } from "../contract/parts/session.ts";
import type { Run } from "../contract/run.ts";
import { briefOf } from "./brief.ts";
import type { LiveAgent } from "./live-agent.ts";
import { sourceOf } from "./origin.ts";
import { hasFailedToOpen, tokensOfSession } from "./past.ts";
import type { Surroundings } from "./surroundings.ts";
import { fill } from "./template.ts";

/** A task can carry on one that carried on another. */
const MOST_SOURCES = 4;

export type Opening = Pick<EventOf<"agent_started">, "memory" | "from_run" | "from_session" | "cost_before"> & {
  brief?: string;
};

export async function openAfresh(_surroundings: Surroundings, { agent }: LiveAgent): Promise<Opening> {
  await agent.open();
  return { memory: "fresh" };
}

export async function openWithMemory(surroundings: Surroundings, live: LiveAgent): Promise<Opening> {
  const { journal } = surroundings;
  if (await reopen(surroundings, live)) return { memory: "resumed" };
  const { from: from_run, session: from_session } = journal.run.settings;
  const isFirst = journal.run.queue.some(({ kind, sent }) => kind === "task" && !sent);
  const origin = isFirst ? { from_run, from_session } : {};
  const taken = isFirst && (await takeUpOrigin(surroundings, live));
  if (taken) return { ...taken, ...origin };
  const earlier = await recordOfOrigin(surroundings, live);
  const records = [
    earlier && fill(earlierTemplate, { record: earlier }),
    !isFirst && fill(briefTemplate, { record: await briefOf(journal.folder, journal.run) }),
  ];
  const brief = records.filter(Boolean).join("\n\n");
  await live.agent.open();
  return { memory: brief ? "briefed" : "fresh", brief: brief || undefined, ...origin };
}

/** A conversation in which the agent never answered may not hold the task, even if it reopens. */
async function reopen(surroundings: Surroundings, { agent, entry, recorder }: LiveAgent): Promise<boolean> {
  const { journal } = surroundings;
  const {
    session,
    carried_on_in: [heir],
  } = journal.run;
  if (!session?.informed) return false;
  const hasPassedOn = heir !== undefined && isMovable(agent, entry) && !agent.greeting.can.fork;
  const reason = hasPassedOn
    ? `It goes on in ${heir}.`
    : await patiently(surroundings, () => agent.takeUp("reopen", session.id));
  if (reason) await journal.write({ type: "session_lost", reason });
  else if (entry.tokens?.running_total) recorder.meter.startFrom(await tokensOfSession(journal, agent.sessionId));
  return !reason;
}

/** Undefined if the agent must be briefed instead. */
async function takeUpOrigin(surroundings: Surroundings, { agent, entry }: LiveAgent): Promise<Opening | undefined> {
  const { run } = surroundings.journal;
  const source = (await sourceOf(surroundings.journal.folder, run))?.run;
  const known = source?.agent === run.agent && source.session?.informed ? source.session : undefined;
  const id = run.settings.session ?? known?.id;
  const { can } = agent.greeting;
  // Resuming adds to the conversation itself, so nobody else may have a use for it.
  const isFree = source ? isPassedTo(source, run) : !can.load;
  const way = can.fork ? "fork" : isFree && isMovable(agent, entry) && "reopen";
  if (!id || !way) return undefined;
  const reason = await agent.takeUp(way, id).catch((error: unknown) => {
    if (error instanceof Refusal && error.kind === "other") return error.message;
    throw error;
  });
  if (reason) return undefined;
  return way === "fork" ? { memory: "forked" } : { memory: "resumed", cost_before: known?.cost };
}

function isPassedTo(source: Run, { id }: Run): boolean {
  return source.status === "done" && source.outcome !== "discarded" && source.carried_on_in[0] === id;
}

/** Some agents go on working in the folder in which a conversation began, which may be the user's checkout. */
function isMovable({ greeting }: Agent, { acp }: LiveAgent["entry"]): boolean {
  return greeting.features.resume && !acp.bound_to_folder;
}

async function recordOfOrigin({ project, journal, signal }: Surroundings, { entry }: LiveAgent): Promise<string> {
  const { run, folder } = journal;
  const { session, profile } = run.settings;
  if (!session) {
    const briefs = [];
    for (
      let source = await sourceOf(folder, run);
      source && briefs.length < MOST_SOURCES;
      source = await sourceOf(folder, source.run)
    )
      briefs.unshift(await briefOf(source.folder, source.run));
    return briefs.join("\n\n");
  }
  const reading = transcriptOf(entry, project, session, {
    profile,
    signal: signal(),
    cwd: project.root,
    uuid: run.uuid,
  });
  // A run that is under way has a story of its own, and may have changed its agent since.
  return turnCount(run) === 0 ? reading : reading.catch(() => "");
}

/** An error that may pass pauses the run once. If it comes again, the conversation is given up, so the run can go on. */
async function patiently(
  { journal }: Surroundings,
  attempt: () => Promise<string | undefined>,
): Promise<string | undefined> {
  try {
    return await attempt();
  } catch (error) {
    // A lapsed login or a rate limit says nothing about the conversation, however often it comes.
    if (!(error instanceof Refusal) || error.kind !== "other") throw error;
    if (await hasFailedToOpen(journal)) return error.message;
    error.message +=
      "\nIts conversation is kept. If it can't be reopened next time, a new one is briefed from the log.";
    throw error;
  }
}
