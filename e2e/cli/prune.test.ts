import { rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { createLatch } from "../support/latch.ts";
import { createWorld, type World } from "../support/world.ts";

const SCRIPT = {
  turns: [
    [
      { write: "{run}.txt", text: "done\n" },
      { tool: "Read", output: "x".repeat(5000) },
    ],
  ],
};

function outputOf(world: World, id: string) {
  return world.log(id).all("tool_returned").at(-1)!.output_file;
}

/** As a clean-up that failed leaves it, with an edit made since. */
async function worldWithLeftover() {
  const world = createWorld({ script: SCRIPT });
  await world.user.run({ prompt: "Merged", gates: [] });
  const { branch, head, uuid } = world.log().state;
  world.project.git("worktree", "add", "-b", branch!, world.worktree().path, head!);
  world.worktree().write({ "mine.txt": "by hand\n" });
  return { world, ref: `refs/vibe/1a-${uuid}-leftover` };
}

test("frees the traces of done runs past the age, says how much, and keeps their history", async () => {
  const world = createWorld({ script: SCRIPT });
  await world.user.run({ prompt: "Merged", gates: [] });
  await world.user.run({ prompt: "Cancelled" });
  await world.user.cancel("2a");
  const history = await world.user.call("history", {});

  expect((await world.vibe("prune")).stdout).toContain("Nothing to free");
  const planned = (await world.vibe("prune", "--older-than", "0", "--dry-run", "--json")).json;
  expect(planned.runs).toMatchObject([{ id: "1a", worktree_bytes: 0 }]);
  expect(planned.bytes).toBeGreaterThanOrEqual(5000);
  expect(world.project.has(outputOf(world, "1a"))).toBe(true);

  expect((await world.vibe("prune", "--older-than", "0")).stdout).toMatch(/Freed \d\.\d KiB from 1 run/);

  expect(world.log().all("pruned")).toMatchObject([{ bytes: planned.bytes }]);
  expect(["1a", "2a"].map((id) => world.project.has(outputOf(world, id)))).toEqual([false, true]);
  expect(world.worktree("2a").has("2a.txt")).toBe(true);
  expect(await world.user.call("history", {})).toEqual(history);
  expect((await world.vibe("trace", "1a", world.log().all("tool_returned")[0]!.call)).stderr).toContain("pruned");
  expect(await world.user.undo()).toMatchObject({ outcome: "reverted" });
  expect((await world.vibe("prune", "--older-than", "soon")).exitCode).toBe(2);
});

test("removes a leftover worktree, keeps its edits under a ref, and follows no link", async () => {
  const { world, ref } = await worldWithLeftover();
  world.home.write({ "precious/file.txt": "precious\n" });
  symlinkSync(world.home.file("precious"), world.worktree().file("link"));

  const { runs } = await world.user.call("prune", { older_than_days: 0 });

  expect(runs[0].worktree_bytes).toBeGreaterThan(0);
  expect(world.worktree().has(".")).toBe(false);
  expect(world.project.git("branch", "--list", "vibe/*")).toBe("");
  expect(world.project.git("show", `${ref}:mine.txt`)).toBe("by hand");
  expect(world.home.read("precious/file.txt")).toBe("precious\n");
});

test("killed half way, loses nothing and can be repeated", async () => {
  const { world, ref } = await worldWithLeftover();
  const latch = createLatch(world);
  world.project.write({ ".git/info/attributes": "mine.txt filter=slow\n" });
  world.project.git("config", "filter.slow.clean", `${latch.command}; cat`);
  const pruning = world.start("prune", "--older-than", "0");
  await latch.reached();
  await pruning.stop("SIGKILL");
  latch.open();

  expect((await world.vibe("prune", "--older-than", "0")).stdout).toContain("Freed");

  expect(world.project.git("show", `${ref}:mine.txt`)).toBe("by hand");
  expect(world.log().state.outcome).toBe("merged");
  expect(world.project.has(outputOf(world, "1a"))).toBe(false);
});

test("removes a branch that is all that a killed prune left, keeps its commits, and fails while it can't", async () => {
  const { world, ref } = await worldWithLeftover();
  const { branch } = world.log().state;
  const tip = world.worktree().commit({ "mine.txt": "committed by hand\n" });
  world.project.git("worktree", "remove", world.worktree().path);
  rmSync(world.project.file(".vibe/tool-output"), { recursive: true });

  world.project.git("switch", "--quiet", branch!);
  expect(await world.vibe("prune", "--older-than", "0")).toMatchObject({
    exitCode: 1,
    stdout: "Nothing was freed.\n",
    stderr: expect.stringContaining("Run 1a could not be pruned"),
  });

  world.project.git("switch", "--quiet", "main");
  expect(await world.vibe("prune", "--older-than", "0")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("only its branch"),
  });
  expect(world.project.git("branch", "--list", "vibe/*")).toBe("");
  expect(world.project.git("rev-list", ref)).toContain(tip);
});

test("leaves a run that is committed to the repository alone", async () => {
  const world = createWorld({ script: SCRIPT });
  await world.user.run({ prompt: "Merged", gates: [] });
  world.project.git("add", "--force", world.log().file("events.jsonl"));

  const pruning = await (await world.host()).call("prune", { older_than_days: 0 });

  expect(pruning).toMatchObject({ runs: [], warnings: [expect.stringContaining("committed to this repository")] });
  expect(world.project.has(outputOf(world, "1a"))).toBe(true);
});
