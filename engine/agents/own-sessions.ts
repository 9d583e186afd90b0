// The conversations that were begun in an agent's own CLI.
import type { SessionUpdate } from "@agentclientprotocol/sdk/unstable";
import { VibeError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import type { OwnSession } from "../contract/offers.ts";
import { firstLine } from "../contract/wording.ts";
import { isInside, realPathOf } from "../system/files.ts";
import type { Installation } from "./installation.ts";
import type { AgentEntry } from "./registry.ts";
import { visitAgent, type Visit } from "./visit.ts";

const TRANSCRIPT_CHARS = 48_000;
/** The start says what the conversation was for. */
const START_CHARS = 4000;

const SPEAKERS: Partial<Record<string, string>> = { user_message_chunk: "The user", agent_message_chunk: "The agent" };

/** Those in the project's own folders. An agent may list its worktrees' too, which are the conversations of runs. */
export function listOwnSessions(
  entry: AgentEntry,
  project: Installation & { root: string },
  visit: Visit,
): Promise<OwnSession[] | undefined> {
  return visitAgent(entry, project, visit, async (agent) => {
    if (!agent.greeting.can.list) return undefined;
    const listed = await agent.listSessions(project.root, LIMITS.sessions);
    return listed
      .filter(({ cwd }) => isInside(project.root, realPathOf(cwd)) && !isInside(project.dataDir, realPathOf(cwd)))
      .map(({ sessionId: id, cwd: folder, title, updatedAt }) => ({
        agent: entry.id,
        id,
        folder,
        title: firstLine(title ?? "", 200) || null,
        updated_at: updatedAt ?? null,
      }));
  });
}

/** What was said in a session. The agent replays it in its own folder, where it is sent no prompt. */
export function transcriptOf(
  entry: AgentEntry,
  installation: Installation,
  session: string,
  visit: Visit,
): Promise<string> {
  let text = "";
  let last: string | undefined;
  function onReplay(update: SessionUpdate): void {
    const speaker = SPEAKERS[update.sessionUpdate];
    if (update.sessionUpdate === "tool_call") text += `\n[Tool: ${firstLine(update.title ?? "", 200)}]\n`;
    if (
      (update.sessionUpdate !== "user_message_chunk" && update.sessionUpdate !== "agent_message_chunk") ||
      update.content.type !== "text"
    )
      return;
    text += speaker === last ? update.content.text : `\n\n[${speaker}]\n${update.content.text}`;
    last = speaker;
    if (text.length > TRANSCRIPT_CHARS)
      text = `${text.slice(0, START_CHARS)}\n…\n${text.slice(2 * START_CHARS - TRANSCRIPT_CHARS)}`;
  }
  return visitAgent(entry, installation, { ...visit, callbacks: { onReplay } }, async (agent) => {
    const reason = await agent.takeUp("load", session);
    // Some agents answer first, and replay afterwards.
    if (!reason) await agent.catchUp();
    if (text.trim()) return text.trim();
    const problem = `The session ${session} can't be carried on. ${reason ?? `${entry.name} replayed nothing of it.`}`;
    throw new VibeError("not_found", problem, { remedy: { action: "sessions" } });
  });
}
