import { expect, test } from "vitest";
import { groupOf } from "../../engine/contract/groups.ts";
import { COLLECT_GARBAGE, userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

const FILES = { "src/tax.ts": "committed\n", "gone.txt": "gone\n", ".gitignore": "secret\n" };

test("a question reads the checkout as it is, with no setup, check or gate, and leaves nothing behind", async () => {
  const config = { setup: ["false"], checks: ["false"] };
  const world = createWorld({
    files: FILES,
    config,
    script: { turns: [[{ run: "cat src/tax.ts new.txt; ls" }, { say: "In src/tax.ts:1." }]] },
  });
  world.project.write({
    "src/tax.ts": "edited\n",
    "new.txt": "new\n",
    secret: "hidden\n",
    ".git/hooks/post-checkout": "#!/bin/sh\nexit 1\n",
  });
  world.project.git("rm", "--quiet", "gone.txt");
  const before = world.project.git("status", "--porcelain");

  const run = await world.user.ask();

  expect(run).toMatchObject({
    status: "done",
    outcome: "answered",
    changes: { files: 0 },
    brought_files: ["gone.txt", "new.txt", "src/tax.ts"],
  });
  expect(world.log().all("tool_returned")[0].preview).toBe("edited\nnew\nREADME.md\nnew.txt\nsrc\n");
  expect(world.log().types.filter((type) => /^(setup|validation|approval|notice)/.test(type))).toEqual([]);
  expect(world.agent.prompts[0]).toMatch(/^Why\?[^]*Don't change any file/);
  expect(world.project.git("status", "--porcelain")).toBe(before);
  expect(world.worktree().has(".")).toBe(false);
  expect(world.project.git("branch", "--format=%(refname:short)")).toBe("main");
});

test("an edit is denied, and one made without asking is set aside", async () => {
  const turns = [[{ write: "a.txt", text: "a", ask: true }, { shell: "echo b > b.txt" }, { say: "Done." }]];
  const world = createWorld({ script: { turns } });

  const run = await world.user.ask({ permissions: "all" });

  expect(run).toMatchObject({ outcome: "answered", changes: { files: 0 } });
  expect(world.agent.answers).toEqual(["deny"]);
  expect(world.log().all("edits_set_aside")).toMatchObject([{ files: ["b.txt"] }]);
});

test("a follow-up carries the conversation on, about the same files, and `file` shows them", async () => {
  const world = createWorld({
    files: FILES,
    script: { turns: [[{ say: "One." }], [{ run: "cat src/tax.ts" }, { say: "Two." }]] },
  });
  world.project.write({ "src/tax.ts": "asked about\n" });
  await world.user.ask();
  const inWorktree = world.worktree().file("src/tax.ts");
  world.project.write({ "src/tax.ts": "later\n" });
  await world.spawn("sh", ["-c", COLLECT_GARBAGE]).ended;

  const run = await world.user.send("And why?");

  expect(run).toMatchObject({ status: "done", outcome: "answered", session: { memory: "resumed" } });
  expect(world.agent.prompts[1]).toBe("And why?");
  expect(world.log().all("tool_returned")[0].preview).toBe("asked about\n");
  expect(world.worktree().has(".")).toBe(false);
  for (const path of ["src/tax.ts", "./src/tax.ts", "tax.ts", inWorktree])
    expect(await world.user.call("file", { run: "1a", path })).toEqual({ path: "src/tax.ts", text: "asked about\n" });
  await expect(world.user.call("file", { run: "1a", path: "../../etc/passwd" })).rejects.toMatchObject({
    code: "not_found",
  });
});

test("it can be asked with a detached HEAD, or of another branch", async () => {
  const world = createWorld({ files: FILES, script: { turns: [[{ run: "cat src/tax.ts" }, { say: "One." }]] } });
  world.project.git("switch", "--quiet", "--detach");
  world.project.write({ "src/tax.ts": "detached\n" });

  await world.user.ask();
  await world.user.ask({ base: "main" });

  expect(["1a", "2a"].map((id) => world.log(id).all("tool_returned")[0].preview)).toEqual([
    "detached\n",
    "committed\n",
  ]);
});

test("it never counts as needing the user, and can't be rewound, published or handed over", async () => {
  const world = createWorld({ script: { turns: [[{ run: "ls", ask: true }, { stop: "refusal" }]] } });
  const user = await userOf(world);
  await user.call("ask", { prompt: "Why?" });
  await world.log().permission();
  expect(groupOf(world.log().state)).toBe("Working");

  const run = await user.approve();

  expect([run.status, groupOf(run)]).toEqual(["paused", "Done"]);
  await expect(user.rewind(0)).rejects.toMatchObject({ remedy: { action: "carry_on", target: "1a" } });
});

test("an agent that gives up at a refused edit is told once to go on, and silence is no answer", async () => {
  const edit = { write: "a.txt", text: "a", ask: true };
  const world = createWorld({ script: { turns: [[edit], [edit], [{ say: "Because." }]] } });

  expect(await world.user.ask()).toMatchObject({
    status: "paused",
    reason: expect.stringContaining("without an answer"),
  });
  expect(world.agent.prompts).toEqual([expect.anything(), expect.stringContaining("Go on without it")]);
  expect((await world.user.resume()).outcome).toBe("answered");
});
