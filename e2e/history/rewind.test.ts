import { readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { createLatch } from "../support/latch.ts";
import type { Step } from "../support/scripted-agent.ts";
import { seen } from "../support/take-back.ts";
import { userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

const FIRST: Step[] = [{ write: "note.txt", text: "one\n" }];
const SECOND: Step[] = [
  { write: "note.txt", text: "two\n" },
  { write: "extra.txt", text: "extra\n" },
];

async function worldAfterTwoTurns(second = SECOND) {
  const world = createWorld({ script: { turns: [FIRST, second] } });
  await world.user.run({ prompt: "Write a note" });
  await world.user.send("Add to it");
  return world;
}

test("takes the files back, tells the agent once, and lands only what is left", async () => {
  const world = await worldAfterTwoTurns();
  expect((await world.vibe("rewind", "1a")).stdout).toMatch(/1 +1 file.*Write a note\n2 \(now\) +2 files.*Add to it/);

  const rewound = (await world.vibe("rewind", "1a", "1", "--json")).json;

  expect(rewound).toMatchObject({ status: "paused", reason_code: "rewound", approvals: [], changes: { files: 1 } });
  expect([world.worktree().read("note.txt"), world.worktree().has("extra.txt")]).toEqual(["one\n", false]);
  await world.user.send("Try another way");
  await world.user.send("Anything else?");
  expect(world.agent.prompts[2]).toMatch(/rewound the files to how they were after turn 1[^]*Try another way/);
  expect(world.agent.prompts[3]).toBe("Anything else?");
  await world.user.approve();
  expect(world.project.git("ls-files")).toBe("README.md\nnote.txt");
});

test("says what a turn was for when Vibe asked for it", async () => {
  const world = createWorld({ config: { checks: ["test -f extra.txt"] }, script: { turns: [FIRST, SECOND] } });
  await world.user.run({ prompt: "Write a note" });

  expect((await world.vibe("rewind", "1a", "--json")).json.at(-1).summary).toBe("Fix a failing check");
});

test("later turns and edits by hand stay recoverable, even after git collects its garbage", async () => {
  const world = await worldAfterTwoTurns();
  world.worktree().write({ "mine.txt": "by hand\n" });

  await world.user.rewind(0);
  expect(world.worktree().git("ls-files", "--cached", "--others")).toBe("README.md");
  world.project.git("reflog", "expire", "--expire=now", "--all");
  world.project.git("gc", "--quiet", "--prune=now");
  await world.user.rewind(2);

  expect(world.worktree().read("note.txt") + world.worktree().read("extra.txt")).toBe("two\nextra\n");
  expect(world.project.git("show", `${world.log().all("rewound")[0]!.ref}:mine.txt`)).toBe("by hand");
  expect(await world.user.resume()).toMatchObject({ status: "waiting" });
  expect(world.agent.prompts).toHaveLength(2);
});

test("doesn't revert what the base gained after that turn", async () => {
  const world = await worldAfterTwoTurns();
  world.project.commit({ "newer.txt": "newer\n" });
  world.project.write({ "extra.txt": "in the way\n" });
  await world.user.approve();
  expect(world.log().types).toContain("base_merged");

  await world.user.rewind(1);
  await world.user.resume();
  await world.user.approve();

  expect(world.project.git("ls-files")).toBe("README.md\nnewer.txt\nnote.txt");
});

test("stops a turn in another process and keeps its edits, though not for a turn that doesn't exist", async () => {
  const world = createWorld({ script: { turns: [FIRST, [...SECOND, { wait: "never" }]] } });
  await world.user.run({ prompt: "Write a note" });
  const owner = world.start("send", "1a", "Add to it");
  await world.agent.reached("never");
  await expect(world.user.rewind(7)).rejects.toThrow("no turn 7 to go back to. It has 0, 1, 2.");
  expect(world.agent.received("session/cancel")).toEqual([]);

  expect(await world.user.rewind(1)).toMatchObject({ status: "paused", queue: [] });

  expect((await owner.ended).exitCode).toBe(3);
  expect(world.worktree().read("note.txt")).toBe("one\n");
  await world.user.rewind(2);
  expect(world.worktree().read("note.txt")).toBe("two\n");
});

test("sets aside what only a later turn ignored", async () => {
  const world = await worldAfterTwoTurns([{ shell: "echo out > .gitignore; mkdir out; echo built > out/app.js" }]);

  await world.user.rewind(1);

  expect(world.worktree().git("status", "--porcelain")).toBe("");
  expect(readdirSync(world.data.file("left-out"), { recursive: true }).join()).toContain("out/app.js");
});

test("works on a run whose worktree was removed, and not on one that is done", async () => {
  const world = await worldAfterTwoTurns();
  rmSync(world.worktree().path, { recursive: true });

  await world.user.rewind(1);
  await world.user.resume();
  await world.user.approve();

  expect(world.project.read("note.txt")).toBe("one\n");
  await expect(world.user.rewind(2)).rejects.toMatchObject({ code: "wrong_state" });
});

test("killed while git writes the files, is finished by the next command, with edits made since kept", async () => {
  const world = await worldAfterTwoTurns();
  const latch = createLatch(world);
  world.project.write({ ".git/info/attributes": "note.txt filter=slow\n" });
  world.project.git("config", "filter.slow.smudge", `${latch.command}; cat`);
  const rewinding = world.start("rewind", "1a", "1");
  await latch.reached();
  await rewinding.stop("SIGKILL");
  world.project.git("config", "--unset", "filter.slow.smudge");
  world.worktree().write({ "since.txt": "after the crash\n" });

  expect(await world.user.show()).toMatchObject({ status: "paused", reason_code: "rewound" });

  expect(world.processes()).toEqual([]);
  expect(world.worktree().read("note.txt")).toBe("one\n");
  expect(world.worktree().git("status", "--porcelain")).toBe("");
  expect(world.project.git("show", `${world.log().all("rewound")[0]!.ref}-since:since.txt`)).toBe("after the crash");
  await world.user.rewind(2);
  expect(world.worktree().read("note.txt")).toBe("two\n");
});

test("when git fails half way, resuming doesn't take the mixture for the run's work", async () => {
  const world = await worldAfterTwoTurns();
  world.project.write({ ".git/info/attributes": "note.txt filter=picky\n" });
  const filter = { smudge: "grep two", clean: "cat", required: "true" };
  for (const [key, value] of Object.entries(filter)) world.project.git("config", `filter.picky.${key}`, value);

  await expect(world.user.rewind(1)).rejects.toThrow("could not be taken back");

  expect(world.log().state.status).toBe("paused");
  expect(world.log().types.filter((type) => type.startsWith("rew"))).toEqual(["rewind_started", "rewind_abandoned"]);
  expect(world.worktree().read("note.txt") + world.worktree().read("extra.txt")).toBe("two\nextra\n");
});

test("the turns say which is now, also among equal ones, and which hand edits each would take away", async () => {
  const world = createWorld({
    script: { turns: [[{ write: "a.txt", text: "a" }], [], [{ write: "b.txt", text: "b" }]] },
  });
  const turns = async () =>
    (await world.user.call("turns", { run: "1a" })).map(({ current, hand_edits }) => [current, ...hand_edits].join());
  await world.user.run();
  await world.user.send("Change nothing");
  world.worktree().write({ "mine.txt": "by hand" });
  await world.user.send("Add b");
  world.worktree().write({ "a.txt": "unsaved" });
  expect(await turns()).toEqual([...Array(3).fill("false,a.txt,mine.txt"), "true,a.txt"]);

  await world.user.rewind(1);

  expect(await turns()).toEqual(["false", "true", "false", "false"]);
});

test("an edit that follows a cancelled turn is a hand edit, and the agent's own are not", async () => {
  const world = createWorld({ script: { turns: [[{ write: "a.txt", text: "a" }, { wait: "written" }]] } });
  const user = await userOf(world);
  const handEdits = async () => (await user.call("turns", { run: "1a" }))[0].hand_edits;
  await user.call("create", { prompt: "Write" });
  await world.agent.reached("written");
  expect(await handEdits()).toEqual([]);

  await user.call("cancel", { run: "1a" });
  world.worktree().write({ "mine.txt": "by hand" });

  expect(await handEdits()).toEqual(["mine.txt"]);

  await user.call("rewind", { run: "1a", turn: 0 });
  const checkpoints = world.log("1a").all("committed");
  expect(checkpoints.map(({ cause }) => cause)).toEqual(["agent", "outside"]);
});

test("a take-back that was undone is no hand edit, but to a turn that came between the two", async () => {
  const writes = (...names: string[]) => names.map((name) => ({ write: name, text: name }));
  const world = createWorld({ script: { turns: [writes("a.txt", "b.txt"), writes("c.txt")] } });
  const user = await userOf(world);
  const handEdits = async () => (await user.call("turns", { run: "1a" })).map(({ hand_edits }) => hand_edits.join());
  await user.run();
  await user.rested(await user.call("takeBack", await seen(user, "a.txt")));
  expect(await handEdits()).toEqual(["a.txt", "a.txt"]);

  await user.send();
  await user.rested(await user.call("putBack", { run: "1a" }));

  expect(await handEdits()).toEqual(["", "", "a.txt"]);
});
