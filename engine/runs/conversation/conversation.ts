import type { PromptResponse, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { Agent, type Answer } from "../../agents/agent.ts";
import { hostedServer } from "../../agents/integrate/hosted-server.ts";
import { planAcpLaunch } from "../../agents/launch.ts";
import { rememberModels } from "../../agents/models.ts";
import { findAgent } from "../../agents/registry.ts";
import { messageOf } from "../../contract/errors.ts";
import type { Environment } from "../../system/environment.ts";
import { unlessAborted } from "../../system/wakeup.ts";
import type { HeldRun } from "../held-run.ts";
import { withdraw } from "../transitions.ts";
import { briefOf } from "./brief.ts";
import { decidePermission } from "./permission.ts";
import { composePrompt } from "./prompts.ts";
import { Recorder } from "./recorder.ts";

interface Live {
  agent: Agent;
  recorder: Recorder;
  /** Owed to the agent with its next prompt. */
  brief?: string;
}

/** A run's agent, for as long as one driver needs it. It is started by the first turn. */
export class Conversation {
  readonly #held: HeldRun;
  readonly #env: Environment;
  /** Also aborts if what the agent says can't be stored, since going on would lose it. */
  readonly #signal: AbortSignal;
  readonly #storageFailed = new AbortController();
  #live: Live | undefined;
  #lastWords = "";

  constructor(held: HeldRun, env: Environment, signal: AbortSignal) {
    this.#held = held;
    this.#env = env;
    this.#signal = AbortSignal.any([signal, this.#storageFailed.signal]);
  }

  get isOpen(): boolean {
    return this.#live !== undefined;
  }

  /** The end of what the agent said in its latest turn. */
  get lastWords(): string {
    return this.#lastWords;
  }

  /** Sends the queued messages and records the turn. */
  async turn(): Promise<{ stopReason: string; complete: boolean }> {
    const { journal } = this.#held;
    const live = this.#live ?? (await this.#open());
    const { agent, recorder, brief } = live;
    const { queue: messages, progress, session } = journal.run;
    const knowsSent = session?.informed === true || brief !== undefined;
    const prompt = composePrompt(journal.folder, { messages, brief, knowsSent, takesImages: agent.takesImages });
    const turn = progress.turns + 1;
    live.brief = undefined;
    await journal.write({ type: "turn_started", turn, messages: messages.map(({ id }) => id) });

    recorder.startTurn();
    let response: PromptResponse;
    try {
      this.#signal.throwIfAborted();
      response = await unlessAborted(agent.prompt(prompt), this.#signal);
    } catch (error) {
      const stop_reason = this.#signal.aborted ? "cancelled" : "error";
      journal.append(
        ...withdraw(journal.run.approvals, this.#signal.aborted ? "The run was stopped." : messageOf(error)),
      );
      await this.close();
      journal.append({ type: "turn_finished", turn, stop_reason, complete: false });
      throw error;
    }
    journal.append(...withdraw(journal.run.approvals, "The agent ended its turn without waiting for the answer."));
    recorder.endTurn(response);
    this.#lastWords = recorder.lastWords;
    const stop_reason = typeof response?.stopReason === "string" ? response.stopReason : "unknown";
    // Some agents give up the turn when a request is denied. The reason that came with the denial carries them on.
    const wasRedirected =
      stop_reason === "cancelled" && journal.run.queue.some(({ kind, sent }) => kind === "denial" && !sent);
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
    const { uuid, settings, session, progress } = journal.run;
    const entry = findAgent(project.dataDir, settings.agent);
    const recorder = new Recorder(journal, worktree.path, entry);
    const agent = new Agent({
      entry,
      uuid,
      plan: planAcpLaunch(entry, project, { env: this.#env, cwd: worktree.path }),
      mcpServers: [hostedServer(project)],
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
    if (!isResumed && progress.turns > 0) live.brief = await briefOf(journal.folder, journal.run);

    if (agent.models) rememberModels(project.dataDir, entry.id, agent.models.models);
    if (settings.model) await agent.chooseModel(settings.model);
    const memory = isResumed ? "resumed" : live.brief ? "briefed" : "fresh";
    journal.append({
      type: "agent_started",
      agent: entry.id,
      session: agent.sessionId,
      memory,
      model: agent.models?.current,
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
