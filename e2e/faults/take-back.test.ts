import { expect, test } from "vitest";
import { numbered, seen } from "../support/take-back.ts";
import { createWorld } from "../support/world.ts";
import { DoomedHost, type Moment } from "./doomed-host.ts";

const TAKEN = numbered({ 5: "five" });

async function killedAt(moment: Moment) {
  const script = { turns: [[{ write: "a.txt", text: numbered({ 5: "five", 25: "twenty-five" }) }]] };
  const world = createWorld({ files: { "a.txt": numbered() }, script });
  await world.user.run();
  const view = await seen(world.user, "a.txt", 25);
  expect(await new DoomedHost(world, moment).live((host) => host.call("takeBack", view))).toBe(true);
  return world;
}

test.each<Moment>([{ events: ["take_back_started"] }, { git: "read-tree -m", at: "end" }, { events: ["committed"] }])(
  "a take-back whose host is killed at %j is seen through once, and can be undone",
  async (moment) => {
    const world = await killedAt(moment);

    expect(await world.user.show()).toMatchObject({ status: "interrupted", changes: { additions: 1 } });
    expect(world.worktree().read("a.txt")).toBe(TAKEN);
    expect(world.log().all("taken_back")).toHaveLength(1);
    await world.user.call("putBack", { run: "1a" });
    expect(await world.user.resume()).toMatchObject({ status: "waiting", changes: { additions: 2 } });
    expect(world.agent.prompts).toHaveLength(1);
  },
);

test("what is edited between the kill and the recovery is kept", async () => {
  const world = await killedAt({ events: ["take_back_started"] });
  const worktree = world.worktree();
  worktree.write({ "a.txt": "mine\n", "other.txt": "also mine\n" });

  await world.user.show();

  const [, commit] = /a\.txt .* commit (\w+)/.exec(world.log().all("notice").at(-1)!.message)!;
  expect(worktree.git("show", `${commit}:a.txt`)).toBe("mine");
  expect([worktree.read("a.txt"), worktree.read("other.txt")]).toEqual([TAKEN, "also mine\n"]);
});
