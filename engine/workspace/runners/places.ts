import type { Run } from "../../contract/run.ts";
import type { RunFolder } from "../../store/layout.ts";
import type { Holder, Place, ServeTools } from "./place.ts";
import type { Runner } from "./runner.ts";

/** The places that one host is in, for one project. */
export class Places {
  /** As the user's config has it now. */
  readonly runnerFor: (run: Run) => Promise<Runner>;
  readonly #toolsFor: (run: string) => ServeTools;
  readonly #held = new Map<string, Place>();

  constructor(runnerFor: (run: Run) => Promise<Runner>, toolsFor: (run: string) => ServeTools) {
    this.runnerFor = runnerFor;
    this.#toolsFor = toolsFor;
  }

  /** @param make Comes from the caller, so that a host with no run on a runner loads none of their code. */
  hold(folder: RunFolder, holder: Holder, make: (tools: ServeTools) => Place): Place {
    const place = this.#held.get(folder.path) ?? make(this.#toolsFor(folder.id));
    this.#held.set(folder.path, place);
    place.holders.add(holder);
    return place;
  }

  /** Call it once the last holder has disconnected. */
  forget(folder: RunFolder): void {
    if (this.#held.get(folder.path)?.holders.size === 0) this.#held.delete(folder.path);
  }
}
