import { readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import type { Envelope } from "../../engine/contract/events.ts";
import { isWorking } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import type { RunLog } from "../support/run-log.ts";
import { until } from "../support/until.ts";
import { World } from "../support/world.ts";
import { DoomedHost, type Moment } from "./doomed-host.ts";
import { describeCheckout, Person } from "./person.ts";
import { filesOf, worldFor, type Story } from "./story.ts";

/** One story in a world of its own, with all that must be true of it after a kill. */
export class Trial {
  readonly world: World;
  readonly #story: Story;
  readonly #person: Person;
  #reader: Seam | undefined;
  #logged: Envelope[] = [];

  constructor(story: Story) {
    this.world = new World(worldFor(story));
    this.#story = story;
    this.#person = new Person(this.world, story);
  }

  get log(): RunLog {
    return this.#person.log;
  }

  get envelopes(): Envelope[] {
    return this.log.envelopes;
  }

  /** Carries the story on in a new host, and checks the log that it leaves. False if the story ended before the moment. */
  async killAt(moment: Moment): Promise<boolean> {
    const host = new DoomedHost(this.world, moment);
    const wasKilled = await host.live(() => this.#person.attend(host));
    const { envelopes } = this.log;
    expect(envelopes.slice(0, host.shown.length), "what the client saw").toEqual(host.shown);
    expect(envelopes.slice(0, this.#logged.length), "what was logged before").toEqual(this.#logged);
    expect(envelopes.map(({ seq }) => seq)).toEqual(envelopes.map((_, index) => index + 1));
    this.#logged = envelopes;
    this.#checkDecisions();
    return wasKilled;
  }

  /** Looks at the run from another host, which recovers it, and checks what is left on the machine. */
  async checkRecovery(): Promise<void> {
    const { world, log } = this;
    this.#reader ??= await world.host();
    const runs = await this.#reader.call("list", {});
    expect(runs.filter(isWorking), "runs shown as working").toEqual([]);
    expect(runs).toMatchObject(log.envelopes.length > 0 ? [JSON.parse(JSON.stringify(log.state))] : []);
    // A git that only reads is no run's, and ends by itself. What the agent started would stay for ten minutes.
    await until(
      () => world.processes().length === 0,
      () => `the end of ${JSON.stringify(world.processes())}`,
    );

    expect(describeCheckout(world), "the user's checkout").toBe(this.#person.uncommitted);
    expect(world.project.has(".git/index.lock"), "a lock on the user's index").toBe(false);
    const landed = runs[0]?.merged_commit;
    const commits = world.project.git("rev-parse", "main", ...(landed ? ["main^"] : [])).split("\n");
    expect(commits, "the base").toEqual(landed ? [landed, this.#person.tip] : [this.#person.tip]);
  }

  /** The whole change is in one commit on the base, or under a ref if it was discarded, and nothing else is left. */
  async checkEnding(): Promise<void> {
    await this.checkRecovery();
    const { world, log } = this;
    const { project } = world;
    const { outcome, kept_ref, merged_commit } = log.state;
    expect(outcome).toBe(this.#story.ending);
    expect(world.landings(log.id)).toEqual(outcome === "merged" ? [merged_commit] : []);
    const files = filesOf(this.#story);
    for (const commit of [kept_ref!, ...world.landings(log.id)]) {
      const changed = project.git("diff", "--name-only", this.#person.tip, commit).split("\n");
      expect(Object.fromEntries(changed.map((file) => [file, project.git("show", `${commit}:${file}`)]))).toEqual(
        files,
      );
    }
    expect(JSON.parse(readFileSync(log.file("run.json"), "utf8"))).toMatchObject(JSON.parse(JSON.stringify(log.state)));
    expect(project.git("branch", "--format=%(refname:short)")).toBe("main");
    expect(project.git("worktree", "list").split("\n")).toHaveLength(1);
    expect(world.worktree(log.id).has(".")).toBe(false);
    const inRepository = readdirSync(project.file(".git"), { recursive: true, encoding: "utf8" });
    expect(inRepository.filter((file) => file.endsWith(".lock"))).toEqual([]);
    project.git("fsck", "--no-dangling");
  }

  /** Each acknowledged command is in the log, and no gate that was passed comes again, unless a conflict or a refused message came between. */
  #checkDecisions(): void {
    const events = this.#logged.map(({ event }) => event);
    for (const decision of this.#person.acknowledged) expect(events).toContainEqual(expect.objectContaining(decision));
    const passed = new Set<string>();
    for (const event of events) {
      if (event.type === "approval_resolved" && event.approved && event.kind !== "permission") passed.add(event.kind);
      if (event.type === "conflicts_found" || (event.type === "caution_raised" && event.text.includes("commit-msg")))
        passed.delete("merge");
      if (event.type === "approval_requested") expect([...passed], "gates already passed").not.toContain(event.kind);
    }
  }
}
