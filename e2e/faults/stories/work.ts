import fc from "fast-check";
import { expect } from "vitest";
import type { RunEvent } from "../../../engine/contract/events.ts";
import type { Run } from "../../../engine/contract/run.ts";
import { World } from "../../support/world.ts";
import type { DoomedHost } from "../doomed-host.ts";
import type { Story, Trial } from "../kills/trial.ts";
import { describeCheckout, expectTidy } from "./checkout.ts";
import { Person } from "./work-person.ts";
import { filesOf, worldFor, type Plot } from "./work-plot.ts";

const SWEPT: Plot[] = [
  { workflow: "full", hasConflict: false, isMeddled: false, isForgetful: false, ending: "merged" },
  { workflow: "quick", hasConflict: true, isMeddled: true, isForgetful: true, ending: "merged" },
  { workflow: "plan", hasConflict: false, isMeddled: false, isForgetful: false, ending: "discarded" },
];

const anyPlot: fc.Arbitrary<Plot> = fc.record({
  workflow: fc.constantFrom("quick", "plan", "full"),
  hasConflict: fc.boolean(),
  isMeddled: fc.boolean(),
  isForgetful: fc.boolean(),
  ending: fc.constantFrom("merged", "merged", "merged", "discarded"),
});

/** One run, from a draft to its merge or its discard. */
export const work: Story = {
  name: "a run's work",
  sweeps: /./,
  swept: SWEPT.map((plot) => async () => new WorkTrial(plot)),
  begin: async (seed) => new WorkTrial(fc.sample(fc.noBias(anyPlot), { seed, numRuns: 1 })[0]!),
};

class WorkTrial implements Trial {
  readonly world: World;
  readonly #plot: Plot;
  readonly #person: Person;

  constructor(plot: Plot) {
    this.world = new World(worldFor(plot));
    this.#plot = plot;
    this.#person = new Person(this.world, plot);
  }

  get acknowledged(): Partial<RunEvent>[] {
    return this.#person.acknowledged;
  }

  act(host: DoomedHost): Promise<boolean> {
    return this.#person.act(host);
  }

  checkRecovered(runs: Run[]): void {
    const { world } = this;
    this.#checkGates();
    expect(describeCheckout(world), "the user's checkout").toBe(this.#person.uncommitted);
    const landed = runs[0]?.merged_commit;
    const commits = world.project.git("rev-parse", "main", ...(landed ? ["main^"] : [])).split("\n");
    expect(commits, "the base").toEqual(landed ? [landed, this.#person.tip] : [this.#person.tip]);
  }

  /** The whole change is in one commit on the base, or under a ref if it was discarded, and nothing else is left. */
  checkEnding(): void {
    const { world } = this;
    const { log } = this.#person;
    const { project } = world;
    const { outcome, kept_ref, merged_commit } = log.state;
    expect(outcome).toBe(this.#plot.ending);
    expect(world.landings(log.id)).toEqual(outcome === "merged" ? [merged_commit] : []);
    const files = filesOf(this.#plot);
    for (const commit of [kept_ref!, ...world.landings(log.id)]) {
      const changed = project.git("diff", "--name-only", this.#person.tip, commit).split("\n");
      expect(Object.fromEntries(changed.map((file) => [file, project.git("show", `${commit}:${file}`)]))).toEqual(
        files,
      );
    }
    expect(world.worktree(log.id).has(".")).toBe(false);
    expectTidy(world);
  }

  /** No gate that was passed comes again, unless a conflict or a refused message came between. */
  #checkGates(): void {
    const events = this.#person.log.envelopes.map(({ event }) => event);
    const passed = new Set<string>();
    for (const event of events) {
      if (event.type === "approval_resolved" && event.approved && event.kind !== "permission") passed.add(event.kind);
      if (event.type === "conflicts_found" || (event.type === "caution_raised" && event.text.includes("commit-msg")))
        passed.delete("merge");
      if (event.type === "approval_requested") expect([...passed], "gates already passed").not.toContain(event.kind);
    }
  }
}
