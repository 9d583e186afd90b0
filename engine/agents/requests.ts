// Answering what an agent asks of its client in a turn.
import type * as acp from "@agentclientprotocol/sdk/unstable";
import type { AnswerContent } from "../contract/questions.ts";
import { answersToList, questionInForm, questionInList, type Question } from "./questions.ts";
import { valueAt, type AgentEntry } from "./registry.ts";

/** `allow_always` is the agent's own standing permission, which Vibe can neither bound nor take back. */
export type Answer = "allow_once" | "allow_always" | "reject_once" | "cancel";

export interface PermissionRequest {
  call: acp.ToolCallUpdate;
  /** False if the only yes on offer is a standing one. */
  canAllowOnce: boolean;
}

/** A person's answers, or that they skipped the question, or that nobody could answer it. */
export type Reply = AnswerContent | "decline" | "cancel";

/** A request that has no callback is cancelled. `signal` aborts if the agent takes its request back. */
export interface RequestCallbacks {
  onPermission?(request: PermissionRequest, signal: AbortSignal): Promise<Answer>;
  /** It is given no question if the agent's can't be read. */
  onQuestion?(question: Question | undefined, signal: AbortSignal): Promise<Reply>;
}

export async function answerPermission(
  entry: AgentEntry,
  { toolCall: call, options }: acp.RequestPermissionRequest,
  callbacks: RequestCallbacks,
  signal: AbortSignal,
): Promise<acp.RequestPermissionResponse & { answers?: Record<string, string> }> {
  const listed = valueAt(call, entry.acp.questions_field);
  if (listed === undefined) {
    const canAllowOnce = options.some(({ kind }) => kind === "allow_once");
    return {
      outcome: outcomeOf((await callbacks.onPermission?.({ call, canAllowOnce }, signal)) ?? "cancel", options),
    };
  }
  const question = questionInList(listed);
  const reply = (await callbacks.onQuestion?.(question, signal)) ?? "cancel";
  if (!question || typeof reply === "string")
    return { outcome: outcomeOf(reply === "cancel" ? reply : "reject_once", options) };
  return { outcome: outcomeOf("allow_once", options), answers: answersToList(question, reply) };
}

export async function answerForm(
  request: unknown,
  callbacks: RequestCallbacks,
  signal: AbortSignal,
): Promise<acp.CreateElicitationResponse> {
  const reply = (await callbacks.onQuestion?.(questionInForm(request), signal)) ?? "cancel";
  return typeof reply === "string" ? { action: reply } : { action: "accept", content: reply };
}

/** Options are chosen by kind: their ids and their order differ between agents. Another kind would say something else. */
function outcomeOf(answer: Answer, options: acp.PermissionOption[]): acp.RequestPermissionOutcome {
  const option = options.find(({ kind }) => kind === answer);
  return option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" };
}
