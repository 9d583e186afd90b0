import type { SessionUpdate } from "@agentclientprotocol/sdk/unstable";
import { VibeError } from "../contract/errors.ts";
import { listNames } from "../contract/wording.ts";
import { announcedMode, modeChoiceOf, type ModeChoice, type SessionChoices } from "./modes.ts";
import { Refusal } from "./refusal.ts";
import type { AgentEntry } from "./registry.ts";

/** An agent that answers each return by leaving again would otherwise go on for ever. */
const MOST_RETURNS_IN_A_TURN = 10;

export interface ModeHandlers {
  /** Asks the agent for a mode: as a config option if there is an id, and otherwise by the older method. */
  send(mode: string, configId: string | undefined): Promise<SessionChoices | null>;
  onNotice(message: string): void;
  /** The agent has left its mode and can't be put back, so the policy no longer holds. */
  onLost(error: unknown): void;
}

/** Keeps one conversation in the mode that the run's policy needs, and reports each change. */
export class ModeKeeper {
  readonly #entry: AgentEntry;
  readonly #session: SessionChoices;
  readonly #handlers: ModeHandlers;
  #choice: ModeChoice | undefined;
  #current: string | undefined;
  #wanted: string | undefined;
  #returns = 0;
  #returning: Promise<void> = Promise.resolve();

  constructor(entry: AgentEntry, session: SessionChoices, handlers: ModeHandlers) {
    this.#entry = entry;
    this.#session = session;
    this.#handlers = handlers;
    this.#choice = modeChoiceOf(session, undefined);
    this.#current = this.#choice?.current;
  }

  /** Call before each turn. Without a mode, the agent's own changes are only reported. */
  async hold(mode: string | undefined): Promise<void> {
    await this.#returning;
    this.#returns = 0;
    if (mode === undefined || (mode === this.#wanted && mode === this.#current)) return;
    const before = this.#wanted && this.#current;
    this.#choice = modeChoiceOf(this.#session, mode);
    this.#wanted = undefined;
    if (this.#choice && !this.#choice.modes.includes(mode))
      return this.#warn(`has no mode "${mode}", only ${listNames(this.#choice.modes)}`);
    this.#wanted = mode;
    try {
      await this.#set(mode);
    } catch (error) {
      this.#wanted = this.#current = undefined;
      // An agent that lists no modes may have some all the same, so it was worth asking.
      if (this.#choice || !(error instanceof Refusal) || error.kind !== "other") throw error;
      return this.#warn(`lists no modes, and refused "${mode}"`);
    }
    if (before && before !== mode)
      this.#handlers.onNotice(`Vibe changed ${this.#entry.name}'s mode from "${before}" to "${mode}".`);
  }

  /** True if the update is about the mode, and so is no part of the reply. */
  take(update: SessionUpdate): boolean {
    const mode = announcedMode(update, this.#entry, this.#choice?.configId);
    if (mode === undefined) return false;
    if (mode === this.#current) return true;
    this.#current = mode;
    const wanted = this.#wanted;
    const change = `${this.#entry.name} changed its mode to "${mode}".`;
    if (wanted === undefined || wanted === mode) {
      this.#handlers.onNotice(change);
      return true;
    }
    this.#handlers.onNotice(`${change} Vibe is putting it back in "${wanted}", which this run's permissions need.`);
    this.#returning = this.#returning.then(() => this.#return(wanted)).catch((error) => this.#handlers.onLost(error));
    return true;
  }

  async #return(mode: string): Promise<void> {
    if (++this.#returns > MOST_RETURNS_IN_A_TURN) throw this.#notHeld(mode);
    await this.#set(mode);
  }

  async #set(mode: string): Promise<void> {
    // From here on, the agent's echo of the mode is no change.
    this.#current = mode;
    const configId = this.#choice?.configId;
    const reply = await this.#handlers.send(mode, configId);
    const option = reply?.configOptions?.find(({ id }) => id === configId);
    if (option && option.currentValue !== mode) throw this.#notHeld(mode);
  }

  #notHeld(mode: string): VibeError {
    const problem = `${this.#entry.name} won't stay in the mode "${mode}", which this run's permissions need.`;
    return new VibeError("agent_failed", `${problem} Resume to try again, or choose another agent.`);
  }

  #warn(problem: string): void {
    const stays = this.#current ? ` It stays in "${this.#current}".` : "";
    const effect = "So it may not follow this run's permissions, and may edit files and run commands unasked.";
    const advice = `Name the right mode as "acp.ask_mode" or in "acp.modes" in agents.json.`;
    this.#handlers.onNotice(`${this.#entry.name} ${problem}.${stays} ${effect} ${advice}`);
  }
}
