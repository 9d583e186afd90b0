import type { ContentBlock } from "@agentclientprotocol/sdk/unstable";
import { messagesOfNextTurn } from "../contract/parts/queue.ts";
import { unsentDenials, type Message, type Run } from "../contract/run.ts";
import { reviewerChoice, type AgentChoice } from "./agent-choice.ts";
import type { LiveAgent } from "./live-agent.ts";
import { openAfresh, openWithMemory, type Opening } from "./opening.ts";
import { noteOnOrigin } from "./origin.ts";
import { composePrompt, composeReviewPrompt, type Listener, type TurnInput } from "./prompts.ts";
import type { Surroundings } from "./surroundings.ts";

/** What an agent is to a run. */
export interface Role {
  choice: (dataDir: string, run: Run) => AgentChoice;
  open: (surroundings: Surroundings, live: LiveAgent) => Promise<Opening>;
  /** The queued messages that a turn takes. */
  messages: (run: Run) => Message[];
  /** What the agent must know before them. */
  preface: (surroundings: Surroundings, cwd: string) => Promise<string | undefined> | undefined;
  prompt: (listener: Listener, input: TurnInput) => ContentBlock[];
  /** What `agent_started` says of it. */
  marks: { reviewer?: true };
}

export const BUILDER: Role = {
  choice: (_dataDir, run) => run.settings,
  open: openWithMemory,
  messages: messagesOfNextTurn,
  preface: ({ journal: { folder, run } }, cwd) =>
    run.queue.some(({ kind }) => kind === "task") ? noteOnOrigin(folder, run, cwd) : undefined,
  prompt: composePrompt,
  marks: {},
};

/** It starts with no memory, and all that it hears of the queue is why its own requests were denied. */
export const REVIEWER: Role = {
  choice: (dataDir, run) => reviewerChoice(dataDir, run.settings),
  open: openAfresh,
  messages: unsentDenials,
  preface: () => undefined,
  prompt: composeReviewPrompt,
  marks: { reviewer: true },
};
