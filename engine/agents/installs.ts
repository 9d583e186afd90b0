import { EventEmitter, once } from "node:events";
import type { InstallProgress } from "../contract/agents.ts";
import { messageOf, VibeError } from "../contract/errors.ts";
import { installPackage } from "./install-package.ts";
import { locateAgent, type Installation } from "./installation.ts";
import type { AgentEntry } from "./registry.ts";

interface Install {
  progress: InstallProgress;
  done: Promise<void>;
  cancelling: AbortController;
}

/** The installs under way in one host. Asking for one twice joins the first. */
export class Installs {
  readonly #installation: Installation;
  readonly #underWay = new Map<string, Install>();
  readonly #failures = new Map<string, string>();
  readonly #news = new EventEmitter().setMaxListeners(0);

  constructor(installation: Installation) {
    this.#installation = installation;
  }

  has(agent: string): boolean {
    return this.#underWay.has(agent);
  }

  /** Kept until the next attempt, since whoever asked for the install may be gone when it ends. */
  failureOf(agent: string): string | null {
    return this.#failures.get(agent) ?? null;
  }

  /** Does nothing for an agent that is installed, whoever installed it. */
  async install(entry: AgentEntry): Promise<void> {
    if (locateAgent(entry, this.#installation)) return;
    await (this.#underWay.get(entry.id) ?? this.#start(entry)).done;
  }

  /** The first report after a step, or null once no install is under way. */
  async progress(agent: string, after: number): Promise<InstallProgress | null> {
    for (let install = this.#underWay.get(agent); install; install = this.#underWay.get(agent)) {
      if (install.progress.step > after) return install.progress;
      await once(this.#news, "change");
    }
    return null;
  }

  async cancel(agent: string): Promise<void> {
    const install = this.#underWay.get(agent);
    install?.cancelling.abort(new VibeError("wrong_state", "The install was cancelled. Nothing was installed."));
    await install?.done.catch(() => {});
  }

  async close(): Promise<void> {
    await Promise.all([...this.#underWay.keys()].map((agent) => this.cancel(agent)));
  }

  #start(entry: AgentEntry): Install {
    const cancelling = new AbortController();
    const report = (message: string): void => {
      install.progress = { step: install.progress.step + 1, message };
      this.#news.emit("change");
    };
    this.#failures.delete(entry.id);
    const noteFailure = (error: unknown): never => {
      if (!cancelling.signal.aborted) this.#failures.set(entry.id, messageOf(error));
      throw error;
    };
    const done = installPackage(entry, this.#installation, report, cancelling.signal)
      .catch(noteFailure)
      .finally(() => {
        this.#underWay.delete(entry.id);
        this.#news.emit("change");
      });
    const install: Install = { progress: { step: 1, message: "Starting npm" }, done, cancelling };
    this.#underWay.set(entry.id, install);
    return install;
  }
}
