import { hasIdleAgent } from "../contract/parts/session.ts";
import { openSession, type Session } from "../session/session.ts";
import type { Journal } from "../store/journal.ts";
import type { Project } from "../tasks/project.ts";
import type { Venue } from "../workspace/venue.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { IdleAgents } from "./idle-agents.ts";

/** A run's agents, which its owner hands from one driver to the next. */
export class Crew {
  readonly session: Session;
  readonly #journal: Journal;
  readonly #venue: Venue;
  readonly #idleAgents: IdleAgents;
  #signal = new AbortController().signal;

  constructor(project: Project, { journal, worktree, venue }: Workspace, idleAgents: IdleAgents) {
    this.#journal = journal;
    this.#venue = venue;
    this.#idleAgents = idleAgents;
    this.session = openSession({
      project,
      journal,
      files: worktree.path,
      signal: () => this.#signal,
    });
  }

  /** For a driver that begins. */
  join(signal: AbortSignal): void {
    this.#signal = signal;
  }

  /** The agent has nothing to do for now. It stays up if this host keeps agents, and is stopped if not. */
  async rest(): Promise<void> {
    const { builder } = this.session;
    if (!this.#idleAgents.areKept || !this.#venue.keepsAgents || !builder.isFit) return this.stop();
    if (builder.isAtWork) await builder.rest();
    if (!hasIdleAgent(this.#journal.run)) this.#journal.append({ type: "agent_idled" });
  }

  async stop(): Promise<void> {
    await this.session.builder.close();
    if (hasIdleAgent(this.#journal.run)) this.#journal.append({ type: "agent_stopped" });
  }
}
