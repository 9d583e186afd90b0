import type { ContentBlock, PromptResponse, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { Agent, type Answer } from "../../agents/agent.ts";
import { hostedServer } from "../../agents/integrate/hosted-server.ts";
import { planAcpLaunch } from "../../agents/launch.ts";
import { rememberModels } from "../../agents/models.ts";
import { findAgent } from "../../agents/registry.ts";
import { messageOf } from "../../contract/errors.ts";
import { unsentDenials } from "../../contract/run.ts";
import type { Environment } from "../../system/environment.ts";
import { ownTurn, unlessAborted } from "../../system/wakeup.ts";
import { reviewerChoice, type AgentChoice } from "../agent-choice.ts";
import type { HeldRun } from "../held-run.ts";
import { withdraw } from "../transitions.ts";
import { briefOf } from "./brief.ts";
import { decidePermission } from "./permission.ts";
import { composePrompt, composeReviewPrompt } from "./prompts.ts";
import { Recorder } from "./recorder.ts";

interface Live {
  agent: Agent;
  recorder: Recorder;
  /** Owed to the agent with its next prompt. */
  brief?: string;
}

export interface TurnEnd {
  stopReason: string;
  complete: boolean;
}

/**
 * A run's agent, for as long as one driver needs it. It is started by the first turn. The builder carries on the run's
 * conversation, and a reviewer always starts a new one.
 */
export class Conversation {
  readonly #held: HeldRun;
  readonly #env: Environment;
  readonly #isReviewer: boolean;
  /** Also aborts if what the agent says can't be stored, since going on would lose it. */
  readonly #signal: AbortSignal;
  readonly #storageFailed = new AbortController();
  #live: Live | undefined;
  #lastWords = "";

  constructor(held: HeldRun, env: Environment, signal: AbortSignal, role: "builder" | "reviewer") {
    this.#held = held;
    this.#isReviewer = role === "reviewer";
    this.#env = env;
    this.#signal = AbortSignal.any([signal, this.#storageFailed.signal]);
  }

  get choice(): AgentChoice {
    const { project, journal } = this.#held;
    return this.#isReviewer ? reviewerChoice(project.dataDir, journal.run.settings) : journal.run.settings;
  }

  get isOpen(): boolean {
    return this.#live !== undefined;
  }

  /** The agent's closing message in its latest turn. */
  get lastWords(): string {
    return this.#lastWords;
  }

  /** Sends a reviewer's text, or without one the run's queued messages, and records the turn. */
  async turn(text?: string): Promise<TurnEnd> {
    const { journal } = this.#held;
    const live = this.#live ?? (await this.#open());
    const { agent, recorder, brief } = live;
    const { run } = journal;
    const { progress, session } = run;
    const messages = text === undefined ? run.queue : unsentDenials(run);
    const knowsSent = session?.informed === true || brief !== undefined;
    const prompt: ContentBlock[] =
      text !== undefined
        ? composeReviewPrompt(journal.folder, messages, text)
        : composePrompt(journal.folder, { run, brief, knowsSent, takesImages: agent.takesImages });
    const turn = progress.turns + 1;
    live.brief = undefined;
    await journal.write({ type: "turn_started", turn, messages: messages.map(({ id }) => id) });

    recorder.startTurn();
    let response: PromptResponse | undefined;
    try {
      this.#signal.throwIfAborted();
      const answered = agent.prompt(prompt).then((answer) => void (response = answer));
      await unlessAborted(answered, this.#signal);
    } catch (error) {
      journal.append(
        ...withdraw(journal.run.approvals, this.#signal.aborted ? "The run was stopped." : messageOf(error)),
      );
      await this.close();
      // An agent that is stopped still says what the turn used, and may have finished it just then.
      recorder.endTurn(response);
      const complete = response?.stopReason === "end_turn";
      const stop_reason = complete ? "end_turn" : this.#signal.aborted ? "cancelled" : "error";
      journal.append({ type: "turn_finished", turn, stop_reason, complete });
      throw error;
    }
    journal.append(...withdraw(journal.run.approvals, "The agent ended its turn without waiting for the answer."));
    recorder.endTurn(response);
    this.#lastWords = recorder.lastWords;
    const stop_reason = typeof response?.stopReason === "string" ? response.stopReason : "unknown";
    // Some agents give up the turn when a request is denied. The reason that came with the denial carries them on.
    const wasRedirected = stop_reason === "cancelled" && unsentDenials(journal.run).length > 0;
    const complete = stop_reason === "end_turn" || wasRedirected;
    await journal.write({ type: "turn_finished", turn, stop_reason, complete });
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
    const { project, journal, worktree } = this.#held;
    const { uuid, queue } = journal.run;
    const { agent: id, profile, model } = this.choice;
    const session = this.#isReviewer ? null : journal.run.session;
    const entry = findAgent(project.dataDir, id);
    const recorder = new Recorder(journal, worktree.path, entry);
    const request = { env: this.#env, cwd: worktree.path, profile, model, signal: this.#signal };
    const plan = await planAcpLaunch(entry, project, request);
    if (plan.key) journal.secrets.add(plan.key);
    await ownTurn();
    const agent = new Agent({
      entry,
      uuid,
      mcpServers: [hostedServer(project)],
      plan,
      signal: this.#signal,
      callbacks: {
        onUpdate: (update) => {
          try {
            recorder.record(update);
          } catch (error) {
            this.#storageFailed.abort(error);
          }
        },
        onPermission: (call, signal) => this.#decide(recorder, call, signal),
      },
    });
    const live: Live = { agent, recorder };
    this.#live = live;
    await agent.initialize();

    // A conversation in which the agent never answered may not hold the task, even if it reopens.
    const reason = session?.informed ? await agent.reopen(session.id) : undefined;
    if (reason) await journal.write({ type: "session_lost", reason });
    const isResumed = session?.informed === true && !reason;
    if (!isResumed) await agent.open();
    const isUnderWay = !queue.some(({ kind, sent }) => kind === "task" && !sent);
    if (!isResumed && !this.#isReviewer && isUnderWay) live.brief = await briefOf(journal.folder, journal.run);

    if (agent.models && !profile) rememberModels(project.dataDir, entry.id, agent.models.models);
    if (plan.modelToChoose) await agent.chooseModel(plan.modelToChoose);
    const memory = isResumed ? "resumed" : live.brief ? "briefed" : "fresh";
    journal.append({
      type: "agent_started",
      agent: entry.id,
      session: agent.sessionId,
      memory,
      model: agent.models?.current,
      ...(this.#isReviewer && { reviewer: true }),
    });
    return live;
  }

  async #decide(recorder: Recorder, call: ToolCallUpdate, signal: AbortSignal): Promise<Answer> {
    if (this.#signal.aborted) return "cancel";
    try {
      return await decidePermission(this.#held, recorder.logRequested(call), signal);
    } catch (error) {
      this.#storageFailed.abort(error);
      return "cancel";
    }
  }
}
