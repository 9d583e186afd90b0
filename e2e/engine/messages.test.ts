import { expect, test } from "vitest";
import { describeStatus } from "../../engine/contract/status.ts";
import { shellTurns, userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

const IMAGE = { mime: "image/png", base64: "AAAA" } as const;

test("an image alone is a task or a follow-up, and line comments go from a paused run", async () => {
  const world = createWorld();
  const user = await userOf(world);
  await user.run({ prompt: "", images: [IMAGE] });
  await user.drive("send", { run: "1a", text: " ", images: [IMAGE] });
  expect(await user.reject()).toMatchObject({ status: "paused" });
  const comments = [{ path: "1a.txt", line: 1, side: "new", code: "done", text: "Say more." }];
  await user.drive("send", { run: "1a", text: "", comments });

  expect(world.agent.prompts).toEqual([
    expect.stringMatching(/^The user sent only an image/),
    expect.stringMatching(/^The user sent only an image/),
    "1a.txt:1\n> done\nSay more.",
  ]);
  await expect(user.send(" ")).rejects.toThrow("The prompt is empty");
});

test("@ is completed from the files that the agent will have", async () => {
  const world = createWorld({
    files: { "old.js": "", "gone.js": "" },
    script: shellTurns("touch made.js; rm gone.js"),
  });
  world.project.write({ "untracked.js": "" });
  await world.user.run();
  const found = async (source: object) => (await world.user.call("files", { query: ".js", ...source })).toSorted();

  expect(await found({ base: "main" })).toEqual(["gone.js", "old.js"]);
  expect(await found({ run: "1a" })).toEqual(["made.js", "old.js"]);
  expect(await found({})).toContain("untracked.js");
});

test("always allowing a command answers the other runs that wait on it, in any host, and no other request", async () => {
  const ask = (run: string) => ({ run, ask: true });
  const world = createWorld({ script: { turns: [[ask("echo same"), { write: "{run}.txt", text: "" }]] } });
  world.addAgent("other", { turns: [[ask("echo same; echo more")]] });
  const [first, second] = [await userOf(world), await userOf(world)];
  await first.call("create", { prompt: "One" });
  await second.call("create", { prompt: "Two" });
  await first.call("create", { prompt: "Three", agent: "other" });
  await Promise.all(["1a", "2a", "3a"].map((id) => world.log(id).permission()));

  await first.approve("1a", { always: true });

  await world.log("2a").gate();
  expect(world.log("3a").state.approvals).toMatchObject([{ command: "echo same; echo more" }]);
});

test("conflicts that the agent leaves are not called failing checks", async () => {
  const world = createWorld({ files: { "a.txt": "old\n" }, script: shellTurns("echo run > a.txt") });
  await world.user.run();
  world.project.commit({ "a.txt": "base\n" });

  expect(describeStatus(await world.user.approve())).toBe("Conflicts remain");
});
