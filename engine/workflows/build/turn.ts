import { MissingKey } from "../../agents/profiles/keys.ts";
import { adviceOnSignIn, Refusal } from "../../agents/refusal.ts";
import { findAgent } from "../../agents/registry.ts";
import { listNames } from "../../contract/wording.ts";
import type { Conversation } from "../../session/conversation.ts";
import type { HeldRun } from "../../workspace/workspace.ts";
import { enterPhase } from "../../contract/transitions.ts";
import { nameLeftOut } from "../../workspace/strays.ts";
import { checkpoint } from "../../workspace/checkpoint.ts";
import { proposalIn } from "../shared/commit-message.ts";
import { Pause, type StepContext } from "../step.ts";

const LAST_WORDS_CHARS = 2000;

const STOP_REASONS: Record<string, string> = {
  max_tokens: "The agent reached its limit of tokens.",
  max_turn_requests: "The agent reached its limit of requests in one turn.",
  refusal: "The agent refused to go on.",
  cancelled: "The agent gave up its turn, as some do when a request is denied.",
};

export async function turn(context: StepContext): Promise<void> {
  const { journal, conversation } = context;
  journal.append(...enterPhase(journal.run, "build"));
  await takeTurn(context, conversation);
}

/** Gives an agent a turn, and checkpoints what it did however the turn ends. Pauses unless the turn is complete. */
export async function takeTurn(held: HeldRun, conversation: Conversation, text?: string): Promise<void> {
  const { stopReason, complete } = await conversation.turn(text).catch(async (error: unknown) => {
    // The turn's own failure is the one to report. The edits stay in the worktree for the next checkpoint.
    await checkpoint(held, "agent").catch(() => {});
    if (error instanceof MissingKey) throw new Pause("sign_in", `${error.message} Then resume. Your prompt is kept.`);
    throw error instanceof Refusal ? pauseFor(held, conversation, error) : error;
  });
  const proposal = held.journal.run.phase === "build" && proposalIn(conversation.lastWords);
  if (proposal) held.journal.append({ type: "commit_message_proposed", text: proposal });
  await checkpoint(held, "agent");
  if (complete) return;
  const reason =
    STOP_REASONS[stopReason] ?? `The agent ended its turn for a reason that Vibe doesn't know (${stopReason}).`;
  throw new Pause("turn_incomplete", `${reason} Resume to let it carry on, or send it a message.`);
}

export async function pauseUnchanged(context: StepContext): Promise<never> {
  const { lastWords } = context.conversation;
  const leftOut = await nameLeftOut(context);
  const fact =
    leftOut.length > 0
      ? `Nothing that can land has changed, only ${listNames(leftOut)}.`
      : "The agent changed nothing.";
  const words = lastWords.length > LAST_WORDS_CHARS ? `…${lastWords.slice(-LAST_WORDS_CHARS)}` : lastWords;
  throw new Pause("no_changes", `${fact}${words && ` It said:\n\n${words}`}`);
}

function pauseFor({ project }: HeldRun, conversation: Conversation, { kind, message }: Refusal): Pause {
  if (kind === "sign_in") {
    const { agent, profile } = conversation.choice;
    const advice = adviceOnSignIn(findAgent(project.dataDir, agent), profile);
    return new Pause(kind, `${advice} Then resume. Your prompt is kept. ${message}`);
  }
  if (kind === "rate_limit")
    return new Pause(kind, `The agent hit a rate limit. Resume when it has passed. ${message}`);
  return new Pause("turn_incomplete", `The agent stopped with an error. Resume to try again. ${message}`);
}
