import type { PromptResponse } from "@agentclientprotocol/sdk/unstable";
import readOnly from "../../resources/prompts/read-only.md?raw";
import { planAcpLaunch, planAcpLaunchAway } from "../agents/launch.ts";
import { hiddenError, warningsFor } from "../agents/limitations.ts";
import { INTERNAL_ERROR, Refusal } from "../agents/refusal.ts";
import { findAgent } from "../agents/registry.ts";
import { signedIn } from "../agents/sign-in.ts";
import { LoginLimit } from "../agents/usage-limits.ts";
import { messageOf } from "../contract/errors.ts";
import type { RunEvent } from "../contract/events.ts";
import { order as orderPart } from "../contract/parts/order.ts";
import { isSlashCommand } from "../contract/parts/queue.ts";
import { turnCount } from "../contract/parts/session.ts";
import { unsentDenials } from "../contract/run.ts";
import { withdraw } from "../contract/transitions.ts";
import type { Launcher } from "../system/launcher.ts";
import { ownTurn, unlessAborted } from "../system/wakeup.ts";
import type { AgentChoice } from "./agent-choice.ts";
import { LiveAgent } from "./live-agent.ts";
import { noticeOnce } from "./past.ts";
import { composeMessage, type Order } from "./prompts.ts";
import { asPause, requireRoom } from "./refusals.ts";
import type { Role } from "./roles.ts";
import { Steering } from "./steering.ts";
import { TurnStopped, type Surroundings } from "./surroundings.ts";
import { unenforcedParts } from "./unenforced.ts";

export interface TurnEnd {
  stopReason: string;
  complete: boolean;
}

/** A run's agent, which is started by the first turn that needs it. */
export class Conversation {
  readonly #surroundings: Surroundings;
  readonly #role: Role;
  #live: LiveAgent | undefined;
  /** What the live agent was started with. Unset until it has its conversation. */
  #liveChoice: string | undefined;
  #isAtWork = false;
  #lastWords = "";
  #cwd = "";

  constructor(surroundings: Surroundings, role: Role) {
    this.#surroundings = surroundings;
    this.#role = role;
  }

  get #choice(): AgentChoice {
    const { project, journal } = this.#surroundings;
    return this.#role.choice(project.dataDir, journal.run);
  }

  /** Aborts when the run is stopped. */
  get signal(): AbortSignal {
    return this.#surroundings.signal();
  }

  /** Where the agent worked in its latest turn. */
  get cwd(): string {
    return this.#cwd;
  }

  get isOpen(): boolean {
    return this.#live !== undefined;
  }

  /** From the start of a turn until `rest` or `close`. */
  get isAtWork(): boolean {
    return this.#isAtWork;
  }

  /** Whether the agent is up, and could take the run's next turn as it is. */
  get isFit(): boolean {
    const live = this.#live;
    return (
      live !== undefined &&
      live.agent.isAlive &&
      !live.broken.signal.aborted &&
      this.#liveChoice === keyOf(this.#choice)
    );
  }

  /** The agent's closing message in its latest turn. */
  get lastWords(): string {
    return this.#lastWords;
  }

  /**
   * Sends the queued messages and the order, and records the turn. Pauses the run if the agent's provider refuses. A turn
   * that is stopped for a newer message is followed at once by another, and so is a slash command's if an order waits.
   */
  async turn(order: Order, launcher: Launcher): Promise<TurnEnd> {
    const isCommand = this.#role.messages(this.#surroundings.journal.run).some(isSlashCommand);
    const end = await this.#turn(order, launcher).catch((error: unknown) => {
      const { project, journal } = this.#surroundings;
      throw asPause(error, project.dataDir, journal.run, () => this.#choice);
    });
    return end === "stopped" || (isCommand && end.complete && order.text) ? this.turn(order, launcher) : end;
  }

  /** For a wait between turns: ends what the agent has left running by itself. */
  async rest(): Promise<void> {
    this.#isAtWork = false;
    await this.#live?.stop("strays");
  }

  /** Stops the agent and everything that it started. */
  async close(): Promise<void> {
    const live = this.#live;
    this.#live = this.#liveChoice = undefined;
    this.#isAtWork = false;
    await live?.stop("all");
    live?.recorder.endTurn();
  }

  async #turn(order: Order, launcher: Launcher): Promise<TurnEnd | "stopped"> {
    const { journal, project } = this.#surroundings;
    const choice = this.#choice;
    requireRoom(project.dataDir, journal.run, choice);
    const { insists } = orderPart.stateOf(journal.run);
    const live = (this.isFit && this.#live) || (await this.#open(launcher));
    this.#cwd = launcher.cwd;
    const { entry, recorder } = live;
    this.#isAtWork = true;
    await live.holdMode();
    const turn = turnCount(journal.run) + 1;
    const response = await this.#exchange(live, order, turn);
    if (response === "stopped") {
      await journal.write({ type: "turn_finished", turn, stop_reason: "cancelled", complete: false, stopped: true });
      return response;
    }
    this.#lastWords = recorder.lastWords;
    const stop_reason = typeof response?.stopReason === "string" ? response.stopReason : "unknown";
    // Some agents give up the turn when a request is denied. The reason for the denial carries them on, once.
    if (live.gaveUp(stop_reason) && !journal.run.queue.some(({ kind }) => kind === "read_only"))
      journal.append({
        type: "message_queued",
        message: journal.nextId("m"),
        kind: "read_only",
        by: "vibe",
        text: readOnly.trim(),
      });
    const wasDenied = unsentDenials(journal.run).length > 0;
    const mayBeSilent = wasDenied || journal.run.queue.some((message) => message.sent && isSlashCommand(message));
    const error = stop_reason === "end_turn" && !mayBeSilent && hiddenError(entry, recorder.closingWords);
    if (error) {
      await journal.write({ type: "turn_finished", turn, stop_reason: "error", complete: false });
      await this.close();
      throw new Refusal(entry, { code: INTERNAL_ERROR, message: error, data: undefined });
    }
    const complete = stop_reason === "end_turn" || (stop_reason === "cancelled" && wasDenied);
    await journal.write(...(order.hear?.(this.#lastWords) ?? []), {
      type: "turn_finished",
      turn,
      stop_reason,
      complete,
    });
    if (complete && insists) new LoginLimit(project.dataDir, choice).lift();
    if (complete) await noticeOnce(journal, unenforcedParts(journal.run, entry));
    return { stopReason: stop_reason, complete };
  }

  /** Sends the prompt and waits for its answer. It logs the turn's end only where it throws. */
  async #exchange(live: LiveAgent, order: Order, turn: number): Promise<PromptResponse | undefined | "stopped"> {
    const { journal, files } = this.#surroundings;
    const { agent, recorder, silence, brief } = live;
    const stop = this.#surroundings.signal();
    const signal = AbortSignal.any([stop, live.broken.signal]);
    const listener = { folder: journal.folder, cwd: this.#cwd, files, takesImages: agent.greeting.features.images };
    const preface = await this.#role.preface(this.#surroundings, this.#cwd);
    signal.throwIfAborted();
    const { run } = journal;
    const messages = this.#role.messages(run);
    const command = messages.find(isSlashCommand);
    const knowsSent = run.session?.informed === true || brief !== undefined;
    const prompt = command
      ? composeMessage(listener, command)
      : this.#role.prompt(listener, { run, messages, order, brief, preface, knowsSent });
    if (!command) live.brief = undefined;
    await journal.write({
      type: "turn_started",
      turn,
      messages: messages.map(({ id }) => id),
      command: command && true,
    });

    recorder.startTurn();
    live.wasForbidden = false;
    const steering = (live.steering = new Steering(journal, live, listener));
    const followPolicy = (event: RunEvent): void => {
      if (event.type === "settings_changed" && event.permissions)
        live.holdMode().catch((error) => live.broken.abort(error));
    };
    let response: PromptResponse | undefined;
    try {
      signal.throwIfAborted();
      silence.start();
      journal.on("stored", followPolicy);
      const answered = agent.prompt(prompt).then((answer) => void (response = answer));
      steering.start();
      await unlessAborted(answered, AbortSignal.any([signal, steering.ignored])).finally(() => {
        silence.stop();
        journal.off("stored", followPolicy);
      });
      await steering.end();
    } catch (error) {
      journal.append(...withdraw(journal.run.approvals, stop.aborted ? "The run was stopped." : messageOf(error)));
      const ending = steering.end();
      if (error instanceof TurnStopped) await agent.cancel();
      await Promise.all([ending, error instanceof TurnStopped && response ? undefined : this.close()]);
      // An agent that is stopped still says what the turn used, and may have finished it just then.
      recorder.endTurn(response);
      // However badly it took the stop, the message goes to a new process.
      if (steering.hasStopped && !signal.aborted) return "stopped";
      const complete = response?.stopReason === "end_turn";
      if (complete) journal.append(...(order.hear?.(recorder.lastWords) ?? []));
      journal.append({
        type: "turn_finished",
        turn,
        stop_reason: complete ? "end_turn" : stop.aborted ? "cancelled" : "error",
        complete,
      });
      throw error;
    }
    journal.append(...withdraw(journal.run.approvals, "The agent ended its turn without waiting for the answer."));
    recorder.endTurn(response);
    // Some agents end a turn that was cancelled as they do any other.
    return steering.hasStopped ? "stopped" : response;
  }

  async #open(launcher: Launcher): Promise<LiveAgent> {
    await this.close();
    const { project, journal, signal } = this.#surroundings;
    const choice = this.#choice;
    const { profile, model } = choice;
    const entry = findAgent(project.dataDir, choice.agent);
    await noticeOnce(journal, warningsFor(entry, journal.run.settings));
    const { cwd, away } = launcher;
    const request = { env: launcher.environmentFor(journal.run), cwd, profile, model, signal: signal() };
    const plan = await (away
      ? planAcpLaunchAway(entry, project, request, away)
      : planAcpLaunch(entry, project, request));
    if (plan.key) journal.secrets.add(plan.key);
    await ownTurn();
    const live = (this.#live = new LiveAgent(this.#surroundings, entry, plan, launcher));
    const { agent, remembered } = live;
    remembered.noteOffer(await agent.initialize());
    // How the user signed in here says nothing of another machine.
    const method = profile || away?.seesHome === false ? undefined : remembered.signInMethod;
    const { brief, ...opening } = await signedIn(agent, method, () => this.#role.open(this.#surroundings, live));
    live.brief = brief;

    const { options } = agent;
    if (options.models && !profile) remembered.noteModels(options.models);
    if (plan.modelToChoose) await options.chooseModel(plan.modelToChoose);
    remembered.noteOffer(agent.greeting, { options: options.offered });
    const problems = await options.choose(choice);
    journal.append({
      type: "agent_started",
      agent: entry.id,
      session: agent.sessionId,
      ...opening,
      model: options.model,
      cost_scope: entry.cost_scope,
      ...this.#role.marks,
    });
    live.recorder.options(options.offered);
    await noticeOnce(journal, problems);
    this.#liveChoice = keyOf(choice);
    return live;
  }
}

function keyOf({ agent, profile, model, effort, options }: AgentChoice): string {
  return JSON.stringify([agent, profile, model, effort, options]);
}
