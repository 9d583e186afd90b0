import { applyFeedUpdate, NO_RUNS, withNewRuns, type KnownRuns } from "../../engine/contract/feed.ts";
import { groupOf, groupRuns, type Group } from "../../engine/contract/groups.ts";
import { runsOfTask } from "../../engine/contract/race.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { FeedUpdate } from "../../engine/contract/seam.ts";

/** The project's runs in groups, and which one is selected. The selection follows its run from group to group. */
export class RunList {
  groups: Group[] = [];
  #known = NO_RUNS;
  #races = new Map<number, Run[]>();
  #selected = "";

  get selected(): Run | undefined {
    return this.#known.runs.get(this.#selected);
  }

  /** About the runs that can't be opened. */
  get warnings(): string[] {
    return this.#known.warnings;
  }

  get needingUser(): Run[] {
    return (
      this.groups.find(({ name }) => name === "Needs you")?.runs.filter((run) => groupOf(run) === "Needs you") ?? []
    );
  }

  /** The runs of its task, itself among them. */
  raceOf({ task }: Run): Run[] {
    const race = this.#races.get(task) ?? runsOfTask(this.#known.runs.values(), task);
    this.#races.set(task, race);
    return race;
  }

  parentOf({ parent }: Run): Run | undefined {
    return this.#known.runs.get(parent ?? "");
  }

  update(update: FeedUpdate): void {
    this.#show(applyFeedUpdate(this.#known, update));
  }

  /** The feed may not have sent the run, or its rivals, yet. */
  select(run: Run, rivals: Run[]): void {
    this.#show(withNewRuns(this.#known, [run, ...rivals]));
    this.#choose(run.id);
  }

  move(steps: number): void {
    const ids = this.groups.flatMap(({ runs }) => runs.map(({ id }) => id));
    this.#choose(ids[Math.max(0, Math.min(ids.length - 1, ids.indexOf(this.#selected) + steps))] ?? "");
  }

  /** The run after the selected one among those that need the user, if there is another. */
  nextNeedingUser(): Run | undefined {
    const runs = this.needingUser;
    const next = runs[(runs.findIndex(({ id }) => id === this.#selected) + 1) % runs.length];
    return next?.id === this.#selected ? undefined : next;
  }

  #choose(id: string): void {
    const before = this.#unfolded;
    this.#selected = id;
    if (this.#unfolded !== before) this.#group();
  }

  /** The split run that has all its subtasks listed: the selected one, or that of the selected subtask. */
  get #unfolded(): string | undefined {
    const run = this.selected;
    return run?.parent ?? (run?.subtasks.length ? run.id : undefined);
  }

  #group(): void {
    const unfolded = this.#unfolded;
    this.groups = groupRuns(this.#known.runs.values(), ({ parent }) => parent === unfolded);
  }

  #show(known: KnownRuns): void {
    this.#known = known;
    this.#races = new Map();
    this.#group();
    if (!this.selected) this.move(-Infinity);
  }
}
