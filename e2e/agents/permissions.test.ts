import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Overrides } from "../../engine/contract/operations.ts";
import type { Step } from "../support/scripted-agent.ts";
import { WHY_NO_SIGNALS } from "../support/systems.ts";
import { createWorld, type World } from "../support/world.ts";

const read: Step = { tool: "Read", kind: "read", paths: ["README.md"], ask: true };
const edit: Step = { write: "new/a.txt", text: "a", ask: true };
const command: Step = { run: "touch ran", ask: true };

/** Runs one turn, denies whatever is put to a person, and gives who answered each request. */
async function answerers(world: World, steps: Step[], overrides: Overrides = {}): Promise<string[]> {
  world.agent.follow({ turns: [steps] });
  const host = await world.host();
  const running = world.user.run({ prompt: "Try things", ...overrides });
  await world.log().event("run_created");
  const leave = new AbortController();
  void running.then(() => leave.abort());
  for await (const batch of host.subscribe("1a", 0, leave.signal)) {
    for (const { event } of batch) {
      if (event.type !== "approval_requested" || event.kind !== "permission" || event.automatic) continue;
      await host.call("reject", { run: "1a", approval: event.approval });
    }
  }
  return world
    .log()
    .all("approval_resolved")
    .map(({ by }) => (by === "window" ? "person" : by));
}

describe("the policy", () => {
  test.for([
    { policy: "ask", by: ["person", "person", "person"], answers: ["deny", "deny", "deny"] },
    { policy: "edits", by: ["policy", "policy", "person"], answers: ["allow", "allow", "deny"] },
    { policy: "all", by: ["policy", "policy", "policy"], answers: ["allow", "allow", "allow"] },
  ] as const)("$policy has a read, an edit and a command answered by $by", async ({ policy, by, answers }) => {
    const world = createWorld();

    expect(await answerers(world, [read, edit, command], { permissions: policy })).toEqual(by);
    expect(world.agent.answers).toEqual(answers);
  });

  test("edits asks about a path that isn't really in the worktree, or that isn't given", async () => {
    const world = createWorld();
    const outside = world.folder("outside");
    symlinkSync(outside.path, world.project.file("link"));
    world.project.git("add", "link");
    world.project.git("commit", "--message", "Link to outside");
    const steps: Step[] = [
      { write: outside.file("a.txt"), text: "a", ask: true },
      { write: "../a.txt", text: "a", ask: true },
      { write: "link/a.txt", text: "a", ask: true },
      { write: ".git", text: "a", ask: true },
      { tool: "Read both", kind: "read", paths: ["README.md", outside.file("a.txt")], ask: true },
      { tool: "Edit something", kind: "edit", ask: true },
    ];

    expect(await answerers(world, steps)).toEqual(steps.map(() => "person"));
    expect(outside.has("a.txt")).toBe(false);
  });

  test("can't be loosened by the project's config", async () => {
    const world = createWorld({ files: { ".vibe/config.json": { permissions: "all", gates: [] } } });

    expect(await answerers(world, [edit, command])).toEqual(["policy", "person"]);
    expect(world.log().state.approvals).toMatchObject([{ kind: "merge" }]);
  });

  test.each([
    { user: { workflow: "plan" }, project: "quick", workflow: "plan" },
    { user: { workflow: "full" }, project: "plan", workflow: "plan" },
    { user: { workflow: "plan", gates: ["merge"] }, project: "quick", workflow: "quick" },
  ])("a project's $project workflow beats $user only if no gate is lost", async ({ user, project, workflow }) => {
    const world = createWorld({ user, config: { workflow: project } });

    expect((await world.user.draft({ prompt: "Later" })).settings.workflow).toBe(workflow);
    const warning = { message: expect.stringContaining("would remove one of your gates") };
    expect(world.log().all("notice")).toMatchObject(workflow === project ? [] : [warning]);
  });
});

describe("a request", () => {
  test("for a call that was never announced is shown with its command", async () => {
    const world = createWorld({ script: { turns: [[{ run: "echo hello", ask: true, unannounced: true }]] } });
    const log = world.log();
    await (await world.host()).call("create", { prompt: "Ask" });
    const { call } = await log.permission();

    const { approvals } = await world.user.show();
    expect(approvals).toMatchObject([{ kind: "permission", command: "echo hello" }]);
    expect(log.all("tool_called")).toMatchObject([{ call }]);

    await world.user.approve();
    expect(await log.event("tool_returned", { call })).toMatchObject({
      is_error: false,
      preview: expect.stringContaining("hello"),
    });
  });

  test("for an edit shows its diff", async () => {
    const world = createWorld({ script: { turns: [[{ write: "README.md", text: "# New\n", ask: true }]] } });
    await (await world.host()).call("create", { prompt: "Ask", permissions: "ask" });

    expect(await world.log().permission()).toMatchObject({
      paths: ["README.md"],
      patch: expect.stringContaining("-# Project\n+# New"),
    });
  });

  test.for([
    { decision: "reject", kinds: ["allow_once", "reject_always", "reject_once", "reject_once"], chosen: "2" },
    { decision: "reject", kinds: ["allow_once", "allow_always"], chosen: "cancelled" },
    { decision: "reject", kinds: ["allow_once", "reject_always"], chosen: "cancelled" },
    { decision: "approve", kinds: ["allow_always", "reject_once"], chosen: "1" },
    { decision: "approve", kinds: ["reject_once", "allow_always", "allow_once", "allow_once"], chosen: "2" },
  ] as const)("offering $kinds is answered $chosen on $decision", async ({ decision, kinds, chosen }) => {
    const options = kinds.map((kind, index) => ({ kind, optionId: String(index), name: "Yes" }));
    const world = createWorld({ script: { turns: [[{ run: "true", ask: options }]] } });
    const running = world.user.run({ prompt: "Ask" });
    await world.log().permission();

    await world.user[decision]();
    await running;

    expect(world.agent.answers).toEqual([chosen]);
  });

  test("whose only yes is a standing one gets it only where the user's is standing too, and says so", async () => {
    const ask = (["allow_always", "reject_once"] as const).map((kind) => ({ kind, optionId: kind, name: kind }));
    const world = createWorld({
      script: {
        turns: [
          [
            { ...edit, ask },
            { ...command, ask },
          ],
        ],
      },
    });
    const [host, log] = [await world.host(), world.log()];
    await host.call("create", { prompt: "Ask" });
    const { approval } = await log.permission();
    expect(log.all("approval_resolved")).toMatchObject([{ by: "policy", approved: false }]);
    expect(log.all("notice").at(-1)!.message).toMatch(/"touch ran" is refused.*always allow the command/);

    await host.call("approve", { run: "1a", approval, always: true });
    await log.gate();
    await host.call("create", { prompt: "Allow", permissions: "all" });
    await world.log("2a").gate();

    expect(world.agent.answers).toEqual(["reject_once", "allow_always", "allow_always", "allow_always"]);
  });

  test("that is denied with a reason has the reason sent to the agent", async () => {
    const world = createWorld({ script: { turns: [[command], [edit]] } });
    await (await world.host()).call("create", { prompt: "Ask" });
    await world.log().permission();

    await world.user.reject("1a", { reason: "Write a file instead" });
    await world.log().gate();

    expect(world.agent.prompts[1]).toContain("Write a file instead");
    expect(world.worktree().has("ran")).toBe(false);
  });

  test("that is one of several gets its own answer", async () => {
    const together = ["one", "two"].map((name) => ({ run: `touch ${name}`, ask: true }));
    const world = createWorld({ script: { turns: [[{ together }]] } });
    const log = world.log();
    await (await world.host()).call("create", { prompt: "Ask" });
    const [one, two] = await Promise.all([log.permission(1), log.permission(2)]);

    await world.user.call("approve", { run: "1a", approval: two.approval });
    expect(log.state).toMatchObject({ status: "waiting", approvals: [{ id: one.approval }] });
    await world.user.reject("1a", { approval: one.approval });
    await log.gate();

    expect(world.worktree().git("ls-files")).toBe("README.md\ntwo");
  });

  test("is withdrawn, with the reason, when the agent dies", async () => {
    const world = createWorld({ script: { turns: [[command]] } });
    const log = world.log();
    const running = world.user.run({ prompt: "Ask" });
    const { approval } = await log.permission();

    process.kill(world.agent.record[0]!.pid, "SIGKILL");

    expect(await running).toMatchObject({ status: "failed" });
    expect(log.state).toMatchObject({
      status: "failed",
      approvals: [],
      reason: expect.stringContaining(WHY_NO_SIGNALS ? "exited with code 1" : "SIGKILL"),
    });
    expect(log.all("approval_resolved")).toMatchObject([
      { approval, approved: false, withdrawn: true, comment: expect.stringMatching(/agent/i) },
    ]);
  });
});

test("always allowing covers that exact command in later runs, until it is taken back", async () => {
  const world = createWorld({ script: { turns: [[command]] } });
  const host = await world.host();
  await host.call("create", { prompt: "First" });
  const { approval } = await world.log().permission();
  await host.call("approve", { run: "1a", approval, always: true });
  await world.log().gate();

  world.agent.follow({ turns: [[command, { run: "touch ran && touch more", ask: true }]] });
  await host.call("create", { prompt: "Second" });
  expect(await world.log("2a").permission()).toMatchObject({ command: "touch ran && touch more" });
  expect(world.agent.answers).toEqual(["allow", "allow"]);
  expect(world.project.git("status", "--porcelain")).toBe("");

  await host.call("disallow", { command: "touch ran" });
  await host.call("create", { prompt: "Third" });
  expect(await world.log("3a").permission()).toMatchObject({ command: "touch ran" });
});
