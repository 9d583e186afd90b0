import { dueOf, mayComeDue } from "../../contract/due.ts";
import type { RunManager } from "../../runs/run-manager.ts";
import type { Duty, KnownRuns } from "./duty.ts";

/** Before a command is given again for a run that it left as it was, as one whose log can't be written is. */
const AGAIN_MS = 10_000;

/** Sets going the runs that wait for a time or for other runs. */
export class TurnDuty implements Duty {
  readonly #manager: RunManager;
  /** By the run's uuid. */
  readonly #given = new Map<string, { seq: number; at: number }>();

  constructor(manager: RunManager) {
    this.#manager = manager;
  }

  isWanted(runs: KnownRuns): boolean {
    return [...runs.values()].some(mayComeDue);
  }

  async attend(runs: KnownRuns, signal: AbortSignal): Promise<void> {
    for (const run of [...runs.values()].filter(mayComeDue)) {
      const { id, uuid, seq } = run;
      const due = dueOf(run, (other) => runs.get(other), Date.now());
      const given = this.#given.get(uuid);
      if (!due || signal.aborted || (given?.seq === seq && Math.abs(Date.now() - given.at) < AGAIN_MS)) continue;
      this.#given.set(uuid, { seq, at: Date.now() });
      const { name, ...input } = due;
      await this.#manager.command(id, { name, input: { ...input, seq }, by: "vibe" }).catch(() => {});
    }
  }
}
