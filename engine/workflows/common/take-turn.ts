import { Pause } from "../../contract/pause.ts";
import { Conversation } from "../../session/conversation.ts";
import type { Order } from "../../session/prompts.ts";
import { checkpoint } from "../../workspace/checkpoint.ts";
import { enterSetUp } from "../../workspace/prepare.ts";
import { Processes } from "../../workspace/processes.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const STOP_REASONS: Record<string, string> = {
  max_tokens: "The agent reached its limit of tokens.",
  max_turn_requests: "The agent reached its limit of requests in one turn.",
  refusal: "The agent refused to go on.",
  cancelled: "The agent gave up its turn, as some do when a request is denied.",
};

/** Gives an agent a turn, and checkpoints what it did however the turn ends. Pauses unless the turn is complete. */
export async function takeTurn(workspace: Workspace, conversation: Conversation, order: Order): Promise<void> {
  const ground = await enterSetUp(workspace, new Processes(workspace, conversation.signal));
  workspace.venue.noteAuthor();
  const { stopReason, complete } = await conversation.turn(order, ground).catch(async (error: unknown) => {
    // The turn's own failure is the one to report. The edits stay in the worktree for the next checkpoint.
    await checkpoint(workspace, "agent").catch(() => {});
    throw error;
  });
  await checkpoint(workspace, "agent");
  if (complete) return;
  const reason =
    STOP_REASONS[stopReason] ?? `The agent ended its turn for a reason that Vibe doesn't know (${stopReason}).`;
  throw new Pause("turn_incomplete", `${reason} Resume to let it carry on, or send it a message.`);
}
