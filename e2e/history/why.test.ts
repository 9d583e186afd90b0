import { expect, test } from "vitest";
import { collect } from "../server/serve.ts";
import { shellTurns, userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

test("names who wrote each line, whoever worked last, and marks the requests that were rewound", async () => {
  const world = createWorld({ script: shellTurns("echo first > f.txt", "echo abandoned >> f.txt") });
  world.addAgent("second", shellTurns("echo second >> f.txt && git commit -qam Mine && echo x > other.txt"));
  const user = await userOf(world);
  await user.run({ prompt: "Begin" });
  await user.send("A wrong way");
  await user.rewind(1);
  await user.resume("1a", { agent: "second" });
  await user.send("The right way");
  world.worktree().write({ "f.txt": "first\nsecond\nby hand\n" });
  await user.approve();
  await user.approve();

  const origins = await Promise.all([1, 2, 3].map((line) => user.call("why", { path: "f.txt", line })));

  expect(origins.map(({ writer }) => writer)).toMatchObject([
    { cause: "agent", agent: "scripted" },
    { cause: "agent", agent: "second" },
    { cause: "outside" },
  ]);
  expect(origins[0]).toMatchObject({ prompts: ["Begin", "A wrong way", "The right way"], rewound: [1] });
  expect(world.log().all("run_queued", { agent: "second" })).toMatchObject([{ agent_name: "second" }]);
});

test("every reader follows a revert by hand, and a revert of an undo, and the run can then be undone again", async () => {
  const world = createWorld();
  const user = await userOf(world);
  await user.run({ gates: [] });
  const updates = collect((signal) => user.host.feed(signal));
  async function expectOutcome(outcome: string) {
    const [[listed], shown, { runs }] = await Promise.all([
      user.call("list", {}),
      user.show(),
      user.call("history", {}),
    ]);
    expect([listed.outcome, shown.outcome, runs[0].result]).toEqual([outcome, outcome, outcome]);
    await expect.poll(() => updates.at(-1)?.runs[0]?.outcome).toBe(outcome);
  }
  const revert = (...flags: string[]) => world.project.git("revert", "--no-edit", ...flags, "HEAD");
  await expectOutcome("merged");

  revert();
  await expectOutcome("reverted");
  await expect(user.undo()).rejects.toThrow("already gone");
  revert();
  await expectOutcome("merged");
  await user.undo();
  await expectOutcome("reverted");
  revert("--reference");
  await expectOutcome("merged");
  expect(await user.call("why", { path: "1a.txt", line: 1 })).toMatchObject({
    run: { id: "1a" },
    undo: false,
    writer: { agent: "scripted" },
  });

  await user.undo();
  await expectOutcome("reverted");
  expect(world.project.has("1a.txt")).toBe(false);
});

test("a revert by hand is followed though the run's commit was rebased first, as by a pull", async () => {
  const world = createWorld();
  const user = await userOf(world);
  await user.run({ gates: [] });
  world.project.git("checkout", "-b", "upstream", "HEAD^");
  world.project.commit({ "theirs.txt": "" });
  world.project.git("rebase", "upstream", "main");

  world.project.git("revert", "--no-edit", "HEAD");
  expect(await user.show()).toMatchObject({ outcome: "reverted" });
  world.project.git("revert", "--no-edit", "HEAD");
  expect(await user.show()).toMatchObject({ outcome: "merged" });
});
