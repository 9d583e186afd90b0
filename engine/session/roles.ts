import type { ContentBlock } from "@agentclientprotocol/sdk/unstable";
import { unsentDenials, type Message, type Run } from "../contract/run.ts";
import type { RunFolder } from "../store/layout.ts";
import { reviewerChoice, type AgentChoice } from "./agent-choice.ts";
import { composePrompt, composeReviewPrompt, type TurnInput } from "./prompts.ts";

/** What an agent is to a run. */
export interface Role {
  choice: (dataDir: string, run: Run) => AgentChoice;
  /** The conversation to carry on, if there is one. */
  session: (run: Run) => Run["session"];
  /** Whether a new conversation must be told what has happened so far. */
  needsBrief: (run: Run) => boolean;
  /** The queued messages that a turn takes. */
  messages: (run: Run) => Message[];
  prompt: (folder: RunFolder, input: TurnInput) => ContentBlock[];
  /** What `agent_started` says of it. */
  marks: { reviewer?: true };
}

export const BUILDER: Role = {
  choice: (_dataDir, run) => run.settings,
  session: (run) => run.session,
  needsBrief: (run) => !run.queue.some(({ kind, sent }) => kind === "task" && !sent),
  messages: (run) => run.queue,
  prompt: composePrompt,
  marks: {},
};

/** It starts with no memory, and all that it hears of the queue is why its own requests were denied. */
export const REVIEWER: Role = {
  choice: (dataDir, run) => reviewerChoice(dataDir, run.settings),
  session: () => null,
  needsBrief: () => false,
  messages: unsentDenials,
  prompt: (folder, { run, order }) => composeReviewPrompt(folder, unsentDenials(run), order),
  marks: { reviewer: true },
};
