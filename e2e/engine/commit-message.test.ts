import { expect, test } from "vitest";
import { userOf } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";

function messageOf({ project }: World): string {
  return project.git("log", "-1", "--format=%B").replace(/\n\nVibe-Run: .*$/, "");
}

test("the agent is shown the log's style, and its proposal is at the gate and lands, with no extra turn", async () => {
  const reply = "Done.\n\n```commit\nfeat(login): add a form\n\nIt has two fields.\n```";
  const world = createWorld({ script: { turns: [[{ write: "a", text: "a" }, { say: reply }]] } });
  world.project.commit({ b: "" }, "fix(api): time out");

  await world.user.run({ prompt: "Add a login" });
  expect((await world.vibe("show", "1a")).stdout).toContain("Commit message: feat(login): add a form");
  await world.user.approve();

  expect(world.agent.prompts).toEqual([expect.stringContaining("> fix(api): time out")]);
  expect(world.agent.received("session/prompt")[0].prompt[0].text).toBe("Add a login");
  expect(messageOf(world)).toBe("feat(login): add a form\n\nIt has two fields.");
});

test("with no proposal, the prompt lands without its colour codes", async () => {
  const world = createWorld();

  await (await userOf(world)).run({ prompt: "Fix \x1b[31mFAILED\x1b[0m\n\n\x1b[1mtest\x1b[0m one", gates: [] });

  expect(messageOf(world)).toBe("Fix FAILED\n\ntest one");
});

test.for([undefined, ""])(
  "a message that was given at one gate doesn't land if the next gets %j",
  async (commit_message) => {
    const world = createWorld();
    const user = await userOf(world);
    await user.run();
    world.worktree().write({ late: "" });
    await user.approve("1a", { commit_message: "Typed at first" });

    await user.approve("1a", { commit_message });

    expect(messageOf(world)).toBe("Do it");
  },
);

test("a message that the commit-msg hook refuses is put to the user, and not to the agent", async () => {
  const world = createWorld();
  world.project.write({ ".git/hooks/commit-msg": '#!/bin/sh\ngrep -q ^feat: "$1" || { echo Use a type; exit 1; }\n' });

  const { exitCode, stdout } = await world.vibe("run", "Write a file", "--gates", "none", "--no-wait");

  expect(exitCode).toBe(3);
  expect(stdout).toMatch(/Use a type.*--commit-message/s);
  expect(await world.user.approve("1a", { commit_message: "feat: a file" })).toMatchObject({ status: "done" });
  expect(messageOf(world)).toBe("feat: a file");
  expect(world.agent.prompts).toHaveLength(1);
});

test("with propose_message off, the agent gets the task alone, and the task is the message", async () => {
  const turns = [[{ write: "a", text: "a" }, { say: "Commit message: feat: unasked" }]];
  const world = createWorld({ config: { propose_message: false }, script: { turns } });

  await (await userOf(world)).run({ prompt: "Add a login", gates: [] });

  expect(world.agent.prompts).toEqual(["Add a login"]);
  expect(messageOf(world)).toBe("Add a login");
});
