import { rmSync } from "node:fs";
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

test("a file that git had deleted when it was killed, and then can't write, comes back as it was", async () => {
  const world = await killedAt({ events: ["take_back_started"] });
  const { head } = world.log().state;
  rmSync(world.worktree().file("a.txt"));
  world.project.write({ ".git/info/attributes": "a.txt filter=fussy\n" });
  const filter = { clean: "cat", smudge: "awk '/^line 25$/ { exit 1 } { print }'", required: "true" };
  for (const [key, value] of Object.entries(filter)) world.project.git("config", `filter.fussy.${key}`, value);

  expect(await world.user.show()).toMatchObject({ head });

  expect(world.log().all("take_back_abandoned")).toHaveLength(1);
  expect(world.worktree().read("a.txt")).toContain("twenty-five");
});

test("what is edited between the kill and the recovery is kept", async () => {
  const world = await killedAt({ events: ["take_back_started"] });
  const worktree = world.worktree();
  worktree.write({ "a.txt": "mine\n", "other.txt": "also mine\n" });

  await world.user.show();

  const [, commit] = /a\.txt .* commit (\w+)/.exec(world.log().all("notice").at(-1)!.message)!;
  expect(worktree.git("show", `${commit}:a.txt`)).toBe("mine");
  expect([worktree.read("a.txt"), worktree.read("other.txt")]).toEqual([TAKEN, "also mine\n"]);
});
