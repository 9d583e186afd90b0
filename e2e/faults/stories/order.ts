// Runs that a watching host sets going.
import { expect } from "vitest";
import type { EventType } from "../../../engine/contract/events.ts";
import type { Run } from "../../../engine/contract/run.ts";
import { builds, LIMIT, proposes } from "../../support/plans.ts";
import { STACK_SCRIPT } from "../../support/stacks.ts";
import { World } from "../../support/world.ts";
import { approve, gateOf, inChapters, type Chapter, type Scene } from "../kills/chapters.ts";
import type { Story } from "../kills/trial.ts";
import { expectTidy } from "./checkout.ts";

const wait = ({ host, runs }: Scene) => host.changed(runs);

/** Says yes at each gate as it comes. */
const landAll: Chapter = {
  act(scene) {
    const asking = scene.runs.find(({ status }) => status === "waiting");
    return asking ? approve(scene.host, asking) : wait(scene);
  },
  isOver: ({ runs }) => runs.every(({ status }) => status === "done"),
};

function timeOf(world: World, { id }: Run, type: EventType): number {
  return Date.parse(world.log(id).envelopes.find(({ event }) => event.type === type)!.at);
}

/** One run waits for a time and then for a usage limit, a second for the first to land, and a third is stacked on it. */
export const waiting: Story = {
  name: "waiting and a stack",
  sweeps: /^(wait_ended|limit_reached|stack_|paused|base_merged|merged)/,
  async begin() {
    const limit = { error: { code: 429, message: "Too many requests. Try again in 2 seconds." } };
    const world = new World({ script: { replies: [{ to: "", steps: [limit] }] }, user: { at_limit: "wait" } });
    world.env.VIBE_TEST_KEEPS_WATCH = "1";

    const chapters: Chapter[] = [
      {
        act: ({ host }) => host.call("create", { prompt: "Do it", at: "in 2 seconds" }),
        isOver: ({ runs }) => runs[0],
      },
      {
        act: ({ host, run }) => host.call("create", { prompt: "Do it", after: [run.id] }),
        isOver: ({ runs }) => runs[1],
      },
      {
        act: wait,
        isOver: ({ run }) => run.reason_code === "rate_limit",
        after: () => world.agent.follow(STACK_SCRIPT),
      },
      { act: wait, isOver: ({ run }) => gateOf(run) },
      { act: ({ host, run }) => host.call("create", { prompt: "Do it", base: run.id }), isOver: ({ runs }) => runs[2] },
      {
        act: ({ host, run }) => host.call("send", { run: run.id, text: "Change" }),
        logs: { type: "message_queued", text: "Change" },
      },
      { act: wait, isOver: ({ run, runs }) => runs[2]!.base_commit === run.head && gateOf(runs[2]!) },
      { act: ({ host, runs }) => approve(host, runs[2]!), isOver: ({ runs }) => runs[2]!.reason_code === "stacked" },
      landAll,
    ];

    return inChapters(world, chapters, {
      checkEnding(runs) {
        const [first, later, stacked] = runs as [Run, Run, Run];
        expect(runs.map(({ id }) => world.landings(id).length)).toEqual([1, 1, 1]);
        expect(runs.map(({ id }) => world.project.read(`${id}.txt`))).toEqual(["second\n", "first\n", "first\n"]);
        expect([first, later].map(({ id }) => world.log(id).all("wait_ended").length)).toEqual([1, 1]);
        expect(timeOf(world, first, "run_started")).toBeGreaterThanOrEqual(Date.parse(first.settings.at!));
        expect(timeOf(world, later, "run_started")).toBeGreaterThan(timeOf(world, first, "merged"));
        expect(timeOf(world, stacked, "landing_started")).toBeGreaterThan(timeOf(world, first, "merged"));
        expect(world.project.git("show", "--format=", "--name-only", stacked.merged_commit!)).toBe(`${stacked.id}.txt`);
        expectTidy(world);
      },
    });
  },
};

const PARTS = [{ id: "top" }, { id: "side" }, { id: "limited", agent: "capped", after: ["top"] }];

/** A task is split in three, one of which waits for another, and falls back on a second agent. */
export const subtasks: Story = {
  name: "subtasks",
  sweeps: /^(split_|subtask|run_created|wait_ended|limit_reached|worktree_removed|landing_started|merged|run_finished)/,
  async begin() {
    const replies = [proposes(PARTS), ...PARTS.map(({ id }) => builds(id))];
    const world = new World({ script: { replies } });
    world.addAgent("capped", { replies: [{ to: "", steps: [LIMIT] }] });
    world.addAgent("spare", { replies });
    world.env.VIBE_TEST_KEEPS_WATCH = "1";
    const task = { prompt: "Do it", workflow: "split" as const, fallback: ["spare"] };

    const chapters: Chapter[] = [
      { act: ({ host }) => host.call("create", task), logs: { type: "run_created" } },
      {
        act: (scene) => (scene.run.status === "waiting" ? approve(scene.host, scene.run) : wait(scene)),
        isOver: ({ run }) => gateOf(run),
        after: ({ run }) => expect(world.project.git("rev-list", "--count", `main..${run.branch}`)).toBe("3"),
      },
      landAll,
    ];

    return inChapters(world, chapters, {
      checkEnding([parent, ...parts]) {
        expect(parts.map(({ title, outcome }) => `${title} ${outcome}`).toSorted()).toEqual(
          PARTS.map(({ id }) => `Part ${id} merged`).toSorted(),
        );
        for (const { id } of parts)
          expect([world.log(id).all("wait_ended").length, world.log(id).all("merged").length], id).toEqual([1, 1]);
        expect(parent).toMatchObject({ outcome: "merged", changes: { files: 3 } });
        expect(world.landings(parent!.id)).toHaveLength(1);
        for (const { id } of PARTS) expect(world.project.read(`${id}.txt`)).toBe(`${id}\n`);
        expectTidy(world);
      },
    });
  },
};
