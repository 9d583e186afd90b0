import { RequestError, type PromptResponse } from "@agentclientprotocol/sdk/unstable";
import { Agent } from "../agents/agent.ts";
import { hostedServer } from "../agents/integrate/hosted-server.ts";
import { planAcpLaunch } from "../agents/launch.ts";
import { hiddenError, warningsFor } from "../agents/limitations.ts";
import { rememberModels } from "../agents/models.ts";
import { modeFor } from "../agents/modes.ts";
import { Refusal } from "../agents/refusal.ts";
import { findAgent, type AgentEntry } from "../agents/registry.ts";
import { messageOf } from "../contract/errors.ts";
import { turnCount } from "../contract/parts/session.ts";
import { phaseIs } from "../contract/phases.ts";
import { unsentDenials } from "../contract/run.ts";
import { withdraw } from "../contract/transitions.ts";
import { ownTurn, unlessAborted } from "../system/wakeup.ts";
import type { AgentChoice } from "./agent-choice.ts";
import { askQuestion } from "./ask-person.ts";
import { briefOf } from "./brief.ts";
import { hasFailedToOpen, noticeOnce, tokensOfSession } from "./past.ts";
import { decidePermission } from "./permission.ts";
import type { Order } from "./prompts.ts";
import { Recorder } from "./recorder.ts";
import { asPause } from "./refusals.ts";
import type { Role } from "./roles.ts";
import { SilenceWatch } from "./silence.ts";
import { Steering } from "./steering.ts";
import type { Surroundings } from "./surroundings.ts";
import { unenforcedParts } from "./unenforced.ts";

const INTERNAL_ERROR = -32603;

interface Live {
  entry: AgentEntry;
  agent: Agent;
  recorder: Recorder;
  silence: SilenceWatch;
  /** Aborts if going on would lose what the agent says, or would break the run's policy. */
  broken: AbortController;
  /** Owed to the agent with its next prompt. */
  brief?: string;
  /** Of its latest turn. */
  steering?: Steering;
}

export interface TurnEnd {
  stopReason: string;
  complete: boolean;
}

/** A run's agent, for as long as one driver needs it. It is started by the first turn. */
export class Conversation {
  readonly #surroundings: Surroundings;
  readonly #role: Role;
  readonly #signal: AbortSignal;
  #live: Live | undefined;
  #lastWords = "";

  constructor(surroundings: Surroundings, role: Role) {
    this.#surroundings = surroundings;
    this.#role = role;
    this.#signal = surroundings.signal;
  }

  get #choice(): AgentChoice {
    const { project, journal } = this.#surroundings;
    return this.#role.choice(project.dataDir, journal.run);
  }

  get isOpen(): boolean {
    return this.#live !== undefined;
  }

  /** The agent's closing message in its latest turn. */
  get lastWords(): string {
    return this.#lastWords;
  }

  /**
   * Sends the queued messages and the order, and records the turn. Pauses the run if the agent's provider refuses. A turn
   * that is stopped for a newer message is followed at once by another, with the same order.
   */
  async turn(order: Order): Promise<TurnEnd> {
    const end = await this.#turn(order).catch((error: unknown) => {
      throw asPause(error, this.#surroundings.project.dataDir, () => this.#choice);
    });
    return end === "stopped" ? this.turn(order) : end;
  }

  async #turn(order: Order): Promise<TurnEnd | "stopped"> {
    const { journal } = this.#surroundings;
    const live = this.#live ?? (await this.#open());
    const { entry, agent, recorder, silence, brief } = live;
    const signal = AbortSignal.any([this.#signal, live.broken.signal]);
    await agent.holdMode(modeFor(entry, journal.run.settings.permissions, !phaseIs("readOnly", journal.run.phase)));
    const { run } = journal;
    const messages = this.#role.messages(run);
    const knowsSent = run.session?.informed === true || brief !== undefined;
    const prompt = this.#role.prompt(journal.folder, { run, order, brief, knowsSent, takesImages: agent.takesImages });
    const turn = turnCount(run) + 1;
    live.brief = undefined;
    await journal.write({ type: "turn_started", turn, messages: messages.map(({ id }) => id) });

    recorder.startTurn();
    const steering = (live.steering = new Steering(journal, live));
    const stopped = { type: "turn_finished", turn, stop_reason: "cancelled", complete: false, stopped: true } as const;
    let response: PromptResponse | undefined;
    try {
      signal.throwIfAborted();
      silence.start();
      const answered = agent.prompt(prompt).then((answer) => void (response = answer));
      steering.start();
      await unlessAborted(answered, AbortSignal.any([signal, steering.ignored])).finally(() => silence.stop());
      await steering.end();
    } catch (error) {
      journal.append(
        ...withdraw(journal.run.approvals, this.#signal.aborted ? "The run was stopped." : messageOf(error)),
      );
      await Promise.all([steering.end(), this.close()]);
      // An agent that is stopped still says what the turn used, and may have finished it just then.
      recorder.endTurn(response);
      // However badly it took the stop, the message goes to a new process.
      if (steering.hasStopped && !signal.aborted) return journal.write(stopped).then(() => "stopped");
      const complete = response?.stopReason === "end_turn";
      const stop_reason = complete ? "end_turn" : this.#signal.aborted ? "cancelled" : "error";
      journal.append({ type: "turn_finished", turn, stop_reason, complete });
      throw error;
    }
    journal.append(...withdraw(journal.run.approvals, "The agent ended its turn without waiting for the answer."));
    recorder.endTurn(response);
    // Some agents end a turn that was cancelled as they do any other.
    if (steering.hasStopped) return journal.write(stopped).then(() => "stopped");
    this.#lastWords = recorder.lastWords;
    const stop_reason = typeof response?.stopReason === "string" ? response.stopReason : "unknown";
    // Some agents give up the turn when a request is denied. The reason that came with the denial carries them on.
    const wasDenied = unsentDenials(journal.run).length > 0;
    const error = stop_reason === "end_turn" && !wasDenied && hiddenError(entry, recorder.closingWords);
    if (error) {
      await journal.write({ type: "turn_finished", turn, stop_reason: "error", complete: false });
      throw new Refusal(entry, new RequestError(INTERNAL_ERROR, error));
    }
    const complete = stop_reason === "end_turn" || (stop_reason === "cancelled" && wasDenied);
    await journal.write({ type: "turn_finished", turn, stop_reason, complete });
    if (complete) await noticeOnce(journal, unenforcedParts(journal.run, entry));
    return { stopReason: stop_reason, complete };
  }

  /** Stops the agent and everything that it started. */
  async close(): Promise<void> {
    const live = this.#live;
    this.#live = undefined;
    await live?.agent.shutdown();
    live?.recorder.endTurn();
  }

  async #open(): Promise<Live> {
    const { project, journal, cwd, env } = this.#surroundings;
    const { run } = journal;
    const { agent: id, profile, model } = this.#choice;
    const session = this.#role.session(run);
    const entry = findAgent(project.dataDir, id);
    await noticeOnce(journal, warningsFor(entry, journal.run.settings));
    const recorder = new Recorder(journal, cwd, entry);
    const silence = new SilenceWatch(journal, entry, () => recorder.toolAtWork);
    const broken = new AbortController();
    const storing = (store: () => void): void => {
      try {
        store();
      } catch (error) {
        broken.abort(error);
      }
    };
    const request = { env, cwd, profile, model, signal: this.#signal };
    const plan = await planAcpLaunch(entry, project, request);
    if (plan.key) journal.secrets.add(plan.key);
    await ownTurn();
    const agent = new Agent({
      entry,
      uuid: run.uuid,
      mcpServers: [hostedServer(project)],
      plan,
      signal: this.#signal,
      callbacks: {
        onUpdate: (update) => storing(() => recorder.record(update)),
        onNotice: (message) => storing(() => recorder.notice(message)),
        onExtension: (notification) => recorder.meter.hear(notification),
        onSignOfLife: () => silence.hear(),
        onModeLost: (error) => broken.abort(error),
        onPermission: ({ call, canAllowOnce }, signal) =>
          this.#attend(live, "cancel", () => decidePermission(this.#surroundings, recorder.logRequested(call), canAllowOnce, signal)),
        onQuestion: (question, signal) => this.#attend(live, "cancel", () => askQuestion(journal, question, signal)),
        onPull: () => this.#attend(live, [], async () => (await live.steering?.pull()) ?? []),
      },
    });
    const live: Live = { entry, agent, recorder, silence, broken };
    this.#live = live;
    await agent.initialize();

    // A conversation in which the agent never answered may not hold the task, even if it reopens.
    const reason = session?.informed ? await this.#reopen(agent, session.id) : undefined;
    if (reason) await journal.write({ type: "session_lost", reason });
    const isResumed = session?.informed === true && !reason;
    if (!isResumed) await agent.open();
    else if (entry.tokens?.running_total) recorder.meter.startFrom(await tokensOfSession(journal, agent.sessionId));
    if (!isResumed && this.#role.needsBrief(run)) live.brief = await briefOf(journal.folder, journal.run);

    if (agent.models && !profile) rememberModels(project.dataDir, entry.id, agent.models.models);
    if (plan.modelToChoose) await agent.chooseModel(plan.modelToChoose);
    const memory = isResumed ? "resumed" : live.brief ? "briefed" : "fresh";
    journal.append({
      type: "agent_started",
      agent: entry.id,
      session: agent.sessionId,
      memory,
      model: agent.models?.current,
      cost_scope: entry.cost_scope,
      ...this.#role.marks,
    });
    return live;
  }

  /** An error that may pass pauses the run once. If it comes again, the conversation is given up, so the run can go on. */
  async #reopen(agent: Agent, sessionId: string): Promise<string | undefined> {
    try {
      return await agent.reopen(sessionId);
    } catch (error) {
      // A lapsed login or a rate limit says nothing about the conversation, however often it comes.
      if (!(error instanceof Refusal) || error.kind !== "other") throw error;
      if (await hasFailedToOpen(this.#surroundings.journal)) return error.message;
      error.message +=
        "\nIts conversation is kept. If it can't be reopened next time, a new one is briefed from the log.";
      throw error;
    }
  }

  /** Answers a request of the agent's, unless its turn is being ended. A failure ends the turn. */
  async #attend<Result>({ broken, steering }: Live, refusal: NoInfer<Result>, answer: () => Promise<Result>): Promise<Result> {
    if (this.#signal.aborted || broken.signal.aborted || steering?.hasStopped) return refusal;
    try {
      return await answer();
    } catch (error) {
      broken.abort(error);
      return refusal;
    }
  }
}
