import { expect, test } from "vitest";
import { ScriptedAgent } from "../support/scripted-agent.ts";
import { createWorld } from "../support/world.ts";

test("an agent is tried, added by its command beside the user's comments, used and removed", async () => {
  const world = createWorld();
  const script = {
    forks: true,
    options: { effort: ["low"] },
    commands: [{ name: "fix", description: "Fix" }],
    turns: [[{ write: "a.txt", text: "a" }]],
  };
  const { acp } = new ScriptedAgent(world.folder("a goose").path, script);
  const before = `// Mine\n${world.data.read("agents.json")}`;
  world.data.write({ "agents.json": before });

  const added = await world.user.call("addAgent", {
    name: "My Gööse",
    command: [acp.command, ...acp.args].map((word) => `"${word}"`).join(" "),
  });

  expect(added).toMatchObject({ id: "my-goose", name: "My Gööse", added: true, limitations: [{ code: "untested" }] });
  expect(added.offer).toMatchObject({
    features: { fork: true, steering: false },
    options: [{ id: "effort" }],
    commands: [{ name: "fix" }],
  });
  expect((await world.user.run({ agent: "my-goose" })).status).toBe("waiting");
  await expect(world.user.call("addAgent", { name: "my goose", command: "sh" })).rejects.toThrow("already");
  await expect(world.user.call("removeAgent", { agent: "claude" })).rejects.toThrow("comes with Vibe");
  await world.user.call("removeAgent", { agent: "my-goose" });
  expect(world.data.read("agents.json")).toMatch(/^\/\/ Mine\n(?![^]*goose)/);
});

test.for([
  ["no-such-program acp", "not on your PATH"],
  ["./agent", "give its whole path"],
  ["sh -c 'echo usage >&2; exit 2'", "exited with code 2"],
])("%s is not added", async ([command, reason]) => {
  const world = createWorld();
  const before = world.data.read("agents.json");

  await expect(world.user.call("addAgent", { name: "new", command })).rejects.toThrow(reason);

  expect(world.data.read("agents.json")).toBe(before);
});

const authMethods = [
  { id: "key", name: "A key" },
  { id: "login", name: "Log in", type: "terminal", args: ["--login"] },
];

test("any agent is signed in to by a method of its own, and told so again in each process that needs it", async () => {
  const world = createWorld({ script: { authMethods, turns: [[{ write: "a.txt", text: "a" }]] } });
  expect(await world.user.run()).toMatchObject({
    reason_code: "sign_in",
    remedy: { action: "sign_in", target: "scripted" },
  });
  const unchosen = await world.vibe("agents", "sign-in", "scripted");
  expect(unchosen).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/key +A key\s+login +Log in/) });

  expect((await world.vibe("agents", "sign-in", "scripted", "key")).stdout).toContain("Signed in to scripted.");

  expect((await world.user.resume()).status).toBe("waiting");
  expect(world.agent.received("authenticate")).toEqual([{ methodId: "key" }, { methodId: "key" }]);
});

test("a method for a terminal runs the agent's own command there, and is never sent as a request", async () => {
  const world = createWorld({ script: { authMethods } });
  await expect(world.user.call("signIn", { agent: "scripted", method: "login" })).rejects.toThrow("needs a terminal");
  const plan = (method?: string) =>
    world.user.call("launch", { agent: "scripted", sign_in: true, method, dry_run: true });

  expect((await plan("login")).args).toEqual([...world.agent.acp.args, "--login"]);
  expect((await plan()).args).toEqual(["agents", "sign-in", "scripted"]);
  expect(world.agent.received("authenticate")).toEqual([]);
});
