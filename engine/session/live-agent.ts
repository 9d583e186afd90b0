import { Agent } from "../agents/agent.ts";
import { hostedServer } from "../agents/integrate/hosted-server.ts";
import type { AcpPlan } from "../agents/launch.ts";
import { modeFor, sandboxModeOf } from "../agents/modes.ts";
import type { AgentEntry } from "../agents/registry.ts";
import { Remembered } from "../agents/remembered.ts";
import { INTEGRATION_NAME } from "../contract/integration.ts";
import { phaseIs } from "../contract/phases.ts";
import { listNames } from "../contract/wording.ts";
import type { Launcher } from "../system/launcher.ts";
import { askQuestion } from "./ask-person.ts";
import { LeftRunning } from "./left-running.ts";
import { decidePermission, isForbidden } from "./permission.ts";
import { Recorder } from "./recorder.ts";
import { SilenceWatch } from "./silence.ts";
import type { Steering } from "./steering.ts";
import type { Surroundings } from "./surroundings.ts";

/** On a runner, Vibe's MCP server is a pair of `cat`s. */
const TOOLS_PIPE = /^cat( \/.*\/calls-\d+\.out)?$/;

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

  constructor(surroundings: Surroundings, entry: AgentEntry, plan: AcpPlan, { cwd, away, start }: Launcher) {
    const { project, journal } = surroundings;
    // A path that an agent on a runner names is no file of this machine's to read.
    const recorder = new Recorder(
      journal,
      cwd,
      away ? { ...entry, output: { ...entry.output, file: undefined } } : entry,
    );
    this.#surroundings = surroundings;
    this.entry = entry;
    this.recorder = recorder;
    this.silence = new SilenceWatch(journal, entry, () => recorder.toolAtWork);
    this.remembered = new Remembered(project.dataDir, entry.id);
    const lent = (project.editorServers ?? []).filter(({ name }) => name !== INTEGRATION_NAME);
    // They are programs of this machine's, and their secrets must not leave it or enter the sandbox.
    if (away && lent.length > 0 && !journal.run.session)
      recorder.notice(
        `On a runner, the agent lacks your editor's MCP servers: ${listNames(lent.map(({ name }) => name))}.`,
      );
    this.agent = new Agent({
      entry,
      uuid: journal.run.uuid,
      mcpServers: away
        ? [{ name: INTEGRATION_NAME, ...away.tools, env: [] }]
        : [hostedServer(project, journal.run.id), ...lent],
      start,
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
            return decidePermission({ ...surroundings, cwd }, logged, canAllowOnce, signal);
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
    const usual = modeFor(this.entry, settings.permissions, !phaseIs("readOnly", phase));
    return this.agent.holdMode(sandboxModeOf(this.entry, settings) ?? usual);
  }

  /** Ends what its commands have left running by themselves, or else the agent with all of that, and says what went. */
  async stop(which: "strays" | "all"): Promise<void> {
    const { journal, project } = this.#surroundings;
    const { agent } = this;
    // A command that is cut short in its turn was not left.
    const processes = this.#leftRunning.hasRunCommands && !agent.isInTurn ? await agent.offspring(which) : [];
    const isHelper = (line: string): boolean => line.endsWith(` mcp -C ${project.root}`) || TOOLS_PIPE.test(line);
    const commands = this.#leftRunning.namesAmong(processes, isHelper);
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
