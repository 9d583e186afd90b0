import { Agent } from "../agents/agent.ts";
import { hostedServer } from "../agents/integrate/hosted-server.ts";
import type { AcpPlan } from "../agents/launch.ts";
import { modeFor } from "../agents/modes.ts";
import type { AgentEntry } from "../agents/registry.ts";
import { Remembered } from "../agents/remembered.ts";
import { phaseIs } from "../contract/phases.ts";
import { askQuestion } from "./ask-person.ts";
import { LeftRunning } from "./left-running.ts";
import { decidePermission, isForbidden } from "./permission.ts";
import { Recorder } from "./recorder.ts";
import { SilenceWatch } from "./silence.ts";
import type { Steering } from "./steering.ts";
import type { Surroundings } from "./surroundings.ts";

/** An agent's process, tied to a run: what it says is logged, and what it asks is answered. */
export class LiveAgent {
  readonly entry: AgentEntry;
  readonly agent: Agent;
  readonly recorder: Recorder;
  readonly silence: SilenceWatch;
  readonly remembered: Remembered;
  /** Aborts if going on would lose what the agent says, or would break the run's policy. */
  readonly broken = new AbortController();
  /** Owed to the agent with its next prompt. */
  brief: string | undefined;
  /** Of its latest turn. */
  steering: Steering | undefined;
  /** Whether it has wanted to edit in its latest turn, in a phase that only reads. */
  wasForbidden = false;
  readonly #surroundings: Surroundings;
  readonly #leftRunning = new LeftRunning();

  constructor(surroundings: Surroundings, entry: AgentEntry, plan: AcpPlan) {
    const { project, journal, cwd } = surroundings;
    const recorder = new Recorder(journal, cwd, entry);
    this.#surroundings = surroundings;
    this.entry = entry;
    this.recorder = recorder;
    this.silence = new SilenceWatch(journal, entry, () => recorder.toolAtWork);
    this.remembered = new Remembered(project.dataDir, entry.id);
    this.agent = new Agent({
      entry,
      uuid: journal.run.uuid,
      mcpServers: [hostedServer(project, journal.run.id)],
      plan,
      signal: surroundings.signal,
      callbacks: {
        onUpdate: (update) => {
          this.#leftRunning.hear(update);
          this.#store(() => recorder.record(update));
        },
        onNotice: (message) => this.#store(() => recorder.notice(message)),
        onOptions: () => this.#store(() => recorder.options(this.agent.options.offered)),
        onCommands: (commands) => this.remembered.noteCommands(project.root, commands),
        onExtension: (notification) => recorder.meter.hear(notification),
        onSignOfLife: () => this.silence.hear(),
        onModeLost: (error) => this.broken.abort(error),
        onPermission: ({ call, canAllowOnce }, signal) =>
          this.#attend("cancel", () => {
            const logged = recorder.logRequested(call);
            this.wasForbidden ||= isForbidden(journal.run, logged);
            return decidePermission(surroundings, logged, canAllowOnce, signal);
          }),
        onQuestion: (question, signal) =>
          this.#attend("cancel", () => {
            recorder.flush();
            return askQuestion(journal, question, signal);
          }),
        onPull: () => this.#attend([], async () => (await this.steering?.pull()) ?? []),
      },
    });
  }

  /** Puts the agent in the mode that the run's permissions and phase need now. */
  holdMode(): Promise<void> {
    const { settings, phase } = this.#surroundings.journal.run;
    return this.agent.holdMode(modeFor(this.entry, settings.permissions, !phaseIs("readOnly", phase)));
  }

  /** Ends what its commands have left running by themselves, or else the agent with all of that, and says what went. */
  async stop(which: "strays" | "all"): Promise<void> {
    const { journal, project } = this.#surroundings;
    const { agent } = this;
    // A command that is cut short in its turn was not left.
    const processes = this.#leftRunning.hasRunCommands && !agent.isInTurn ? agent.offspring(which) : [];
    const commands = this.#leftRunning.namesAmong(processes, (line) => line.endsWith(` mcp -C ${project.root}`));
    await (which === "all" ? agent.shutdown() : agent.stopStrays());
    if (commands.length > 0) journal.append({ type: "processes_stopped", commands });
  }

  /** Some agents end their turn at the first refusal, with nothing more to say. */
  gaveUp(stopReason: string): boolean {
    const words = this.recorder.closingWords;
    return this.wasForbidden && (stopReason === "cancelled" || words === "" || words === this.entry.acp.denial_reply);
  }

  #store(store: () => void): void {
    try {
      store();
    } catch (error) {
      this.broken.abort(error);
    }
  }

  /** Answers a request of the agent's, unless its turn is being ended. A failure ends the turn. */
  async #attend<Result>(refusal: NoInfer<Result>, answer: () => Promise<Result>): Promise<Result> {
    if (this.#surroundings.signal().aborted || this.broken.signal.aborted || this.steering?.hasStopped) return refusal;
    try {
      return await answer();
    } catch (error) {
      this.broken.abort(error);
      return refusal;
    }
  }
}
