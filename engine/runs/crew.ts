import getPort from "get-port";
import { hasIdleAgent } from "../contract/parts/session.ts";
import { openSession, type Session } from "../session/session.ts";
import type { Journal } from "../store/journal.ts";
import type { Environment } from "../system/environment.ts";
import type { Project } from "../tasks/project.ts";
import { runEnvironment } from "../workspace/environment.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { IdleAgents } from "./idle-agents.ts";

/** A run's agents and their environment, which its owner hands from one driver to the next. */
export class Crew {
  readonly session: Session;
  readonly #project: Project;
  readonly #journal: Journal;
  readonly #idleAgents: IdleAgents;
  #env: Environment = {};
  #signal = new AbortController().signal;

  constructor(project: Project, { journal, worktree }: Workspace, idleAgents: IdleAgents) {
    this.#project = project;
    this.#journal = journal;
    this.#idleAgents = idleAgents;
    this.session = openSession({
      project,
      journal,
      cwd: worktree.path,
      env: () => this.#env,
      signal: () => this.#signal,
    });
  }

  /** For a driver that begins. Gives the run's environment, whose port stays for as long as the agent does. */
  async join(signal: AbortSignal): Promise<Environment> {
    const { env, root } = this.#project;
    const kept = this.session.builder.isOpen && this.#env.VIBE_PORT;
    this.#signal = signal;
    this.#env = {
      ...runEnvironment(env, root, this.#journal.run.id),
      VIBE_PORT: kept || String(await getPort({ host: "127.0.0.1" })),
    };
    return this.#env;
  }

  /** The agent has nothing to do for now. It stays up if this host keeps agents, and is stopped if not. */
  async rest(): Promise<void> {
    const { builder } = this.session;
    if (!this.#idleAgents.areKept || !builder.isFit) return this.stop();
    if (builder.isAtWork) await builder.rest();
    if (!hasIdleAgent(this.#journal.run)) this.#journal.append({ type: "agent_idled" });
  }

  async stop(): Promise<void> {
    await this.session.builder.close();
    if (hasIdleAgent(this.#journal.run)) this.#journal.append({ type: "agent_stopped" });
  }
}
