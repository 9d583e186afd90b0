import type { Run } from "../../contract/run.ts";
import { nextAskAt } from "../../contract/waking.ts";
import type { RunManager } from "../../runs/run-manager.ts";
import { readAsked } from "../../store/asked.ts";
import type { RunFolder } from "../../store/layout.ts";
import { syncRun } from "../sync.ts";
import type { Duty, KnownRuns } from "./duty.ts";
import { isAskedAbout, isSignedOut } from "./needs-watcher.ts";

const AFTER_FAILURE_MS = 5 * 60_000;

/** Asks the forges of the runs that follow a pull request. */
export class ForgeDuty implements Duty {
  readonly #manager: RunManager;
  /** Of this host's last try, by the run's uuid. A host that is signed out makes way for one that may not be. */
  readonly #failures = new Map<string, { at: number; seq: number }>();
  readonly #folders = new Map<string, RunFolder>();

  constructor(manager: RunManager) {
    this.#manager = manager;
  }

  isWanted(runs: KnownRuns): boolean {
    return this.#followed(runs).length > 0;
  }

  async attend(runs: KnownRuns, signal: AbortSignal): Promise<void> {
    for (const before of this.#followed(runs)) {
      const folder = this.#folders.get(before.uuid) ?? this.#manager.project.store.locate(before.id);
      this.#folders.set(before.uuid, folder);
      if (signal.aborted || (nextAskAt(before, readAsked(folder)?.at) ?? Infinity) > Date.now()) continue;
      const run = await syncRun(this.#manager, before.id, "vibe").catch(() => undefined);
      if (run && !isSignedOut(run)) this.#failures.delete(before.uuid);
      else this.#failures.set(before.uuid, { at: Date.now(), seq: (run ?? before).seq });
    }
  }

  #followed(runs: KnownRuns): Run[] {
    return [...runs.values()].filter((run) => {
      if (!isAskedAbout(run)) return false;
      const failure = this.#failures.get(run.uuid);
      return !failure || failure.at + AFTER_FAILURE_MS < Date.now() || (run.seq > failure.seq && !isSignedOut(run));
    });
  }
}
