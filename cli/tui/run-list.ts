import { groupRuns, type GroupName } from "../../engine/contract/groups.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { FeedUpdate } from "../../engine/contract/seam.ts";

/** The project's runs in groups, and which one is selected. The selection follows its run from group to group. */
export class RunList {
  groups: { name: GroupName; runs: Run[] }[] = [];
  /** About the runs that can't be opened. */
  warnings: string[] = [];
  readonly #runs = new Map<string, Run>();
  #selected = "";

  get selected(): Run | undefined {
    return this.#runs.get(this.#selected);
  }

  get needingUser(): Run[] {
    return this.groups.find(({ name }) => name === "Needs you")?.runs ?? [];
  }

  update({ runs, removed, warnings }: FeedUpdate): void {
    for (const id of removed) this.#runs.delete(id);
    for (const run of runs) this.#runs.set(run.id, run);
    this.warnings = warnings;
    this.groups = groupRuns(this.#runs.values());
    if (!this.selected) this.move(-Infinity);
  }

  /** The feed may not have sent the run yet. */
  select(run: Run): void {
    if (!this.#runs.has(run.id)) this.update({ runs: [run], removed: [], warnings: this.warnings });
    this.#selected = run.id;
  }

  move(steps: number): void {
    const ids = this.groups.flatMap(({ runs }) => runs.map(({ id }) => id));
    this.#selected = ids[Math.max(0, Math.min(ids.length - 1, ids.indexOf(this.#selected) + steps))] ?? "";
  }

  /** The run after the selected one among those that need the user, if there is another. */
  nextNeedingUser(): Run | undefined {
    const runs = this.needingUser;
    const next = runs[(runs.findIndex(({ id }) => id === this.#selected) + 1) % runs.length];
    return next?.id === this.#selected ? undefined : next;
  }
}
