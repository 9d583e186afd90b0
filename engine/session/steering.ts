import type { ContentBlock } from "@agentclientprotocol/sdk/unstable";
import { isSlashCommand } from "../contract/parts/queue.ts";
import { isSteerable } from "../contract/parts/session.ts";
import { urgentMessages } from "../contract/run.ts";
import { withdraw } from "../contract/transitions.ts";
import type { Journal } from "../store/journal.ts";
import type { LiveAgent } from "./live-agent.ts";
import { composeMessage, type Listener } from "./prompts.ts";

/** For one turn, gets the messages that can't wait to the agent: inside the turn if it takes them, and else by stopping it. */
export class Steering {
  readonly #journal: Journal;
  readonly #live: LiveAgent;
  readonly #listener: Listener;
  readonly #ignored = new AbortController();
  readonly #look = (): void => {
    if (!this.#delivery && this.#isDue && !this.#isLeftToPull)
      this.#delivery = this.#deliver()
        .catch(() => {})
        .finally(() => this.#lookAgain());
  };
  #delivery: Promise<void> | undefined;
  #isOver = false;
  #hasStopped = false;

  constructor(journal: Journal, live: LiveAgent, listener: Listener) {
    this.#journal = journal;
    this.#live = live;
    this.#listener = listener;
  }

  /** Whether the agent was asked to end the turn. */
  get hasStopped(): boolean {
    return this.#hasStopped;
  }

  /** Aborts if the agent was asked to end the turn, and didn't. */
  get ignored(): AbortSignal {
    return this.#ignored.signal;
  }

  /** Call it once the prompt is sent. */
  start(): void {
    this.#journal.on("stored", this.#look);
    this.#look();
  }

  /** Resolves once the log has every message that the agent took. */
  async end(): Promise<void> {
    this.#isOver = true;
    this.#journal.off("stored", this.#look);
    await this.#delivery;
  }

  /** For an agent that fetches its messages. Those that it doesn't fetch begin its next turn. */
  async pull(): Promise<ContentBlock[][]> {
    const messages = this.#isDue && this.#isLeftToPull ? urgentMessages(this.#journal.run) : [];
    const prompts = messages.map((message) => composeMessage(this.#listener, message));
    for (const { id } of messages) this.#live.recorder.steered(id);
    await this.#journal.write();
    return prompts;
  }

  get #isDue(): boolean {
    const { run } = this.#journal;
    return !this.#isOver && !this.#hasStopped && isSteerable(run) && urgentMessages(run).length > 0;
  }

  /** A slash command needs a turn of its own. */
  get #isLeftToPull(): boolean {
    return this.#live.entry.acp.pulls_messages !== undefined && !urgentMessages(this.#journal.run).some(isSlashCommand);
  }

  #lookAgain(): void {
    this.#delivery = undefined;
    this.#look();
  }

  async #deliver(): Promise<void> {
    const journal = this.#journal;
    const { agent, recorder } = this.#live;
    const [message] = urgentMessages(journal.run);
    // One that can't be read is left to fail the next turn, which says why.
    const isTaken = async (): Promise<boolean> =>
      message !== undefined && !isSlashCommand(message) && agent.steer(composeMessage(this.#listener, message));
    if (message && (await isTaken().catch(() => false))) return recorder.steered(message.id);
    if (this.#isOver) return;
    this.#hasStopped = true;
    const cancelling = agent.cancel();
    journal.append(...withdraw(journal.run.approvals, "The turn was stopped for your message."));
    await cancelling;
    if (agent.isInTurn) this.#ignored.abort();
  }
}
