import { expect, test } from "vitest";
import type { Step } from "../support/scripted-agent.ts";
import { createWorld } from "../support/world.ts";

const BUILD: Step[] = [{ write: "feature.txt", text: "built\n" }];
const PLAN = { prompt: "Add the feature", workflow: "plan" } as const;
const RUN_PLAN = ["run", PLAN.prompt, "--workflow", "plan"];

test("a rejected plan is written again, and the build gets the text that a person edited", async () => {
  const turns = [
    [{ say: "Let me look." }, { tool: "Read" }, { say: "# Plan\nFirst try" }],
    [{ say: "# Plan\nSecond try" }],
    BUILD,
  ];
  const world = createWorld({
    script: { turns },
    config: { instructions: { plan: "Mention the docs.", build: "Use tabs." } },
  });
  const first = await world.vibe(...RUN_PLAN, "--no-wait");
  expect([first.exitCode, world.log().state.approvals[0].kind, world.processes()]).toEqual([3, "plan", []]);
  expect((await world.vibe("plan", "1")).stdout).toBe("# Plan\nFirst try\n");

  await world.user.reject("1a", { reason: "Too vague" });
  expect((await world.vibe("plan", "1", "--json")).json).toEqual({ text: "# Plan\nSecond try", status: "written" });
  world.root.write({ "mine.md": "# Plan\nMy own words" });
  await world.vibe("approve", "1", "--file", world.root.file("mine.md"));
  expect(await world.user.approve()).toMatchObject({ status: "done" });

  const [planning, revising, building] = world.agent.prompts;
  expect(planning).toMatch(/^Add the feature.*Don't change any file.*Mention the docs\./s);
  expect(revising).toContain("Too vague");
  expect(building).toMatch(/My own words.*Use tabs\./s);
  expect(building).not.toContain("Second try");
  expect(world.project.read("feature.txt")).toBe("built\n");
  expect(
    world
      .log()
      .all("phase_finished")
      .map(({ phase, success }) => [phase, success]),
  ).toEqual(["plan", "build", "checks", "merge"].map((phase) => [phase, true]));
});

test("while planning, an edit is denied under any policy, and one that slips through is set aside", async () => {
  const planning: Step[] = [
    { write: "asked.txt", text: "x", ask: true },
    { shell: "echo slipped > new.txt; echo changed > README.md; git commit -qam own; echo more >> README.md" },
    { say: "The plan" },
  ];
  const world = createWorld({ script: { turns: [planning, BUILD] }, config: { setup: ["echo set > by-setup.txt"] } });
  await world.user.run({ ...PLAN, permissions: "all" });

  expect(world.log().all("approval_resolved")).toMatchObject([{ approved: false, by: "policy" }]);
  const [{ ref, files }, ...more] = world.log().all("edits_set_aside");
  expect([files, more]).toEqual([["README.md", "new.txt"], []]);
  expect(world.project.git("show", `${ref}:README.md`)).toBe("changed\nmore");
  const worktree = world.worktree();
  expect([worktree.read("README.md"), worktree.has("new.txt"), worktree.has("by-setup.txt")]).toEqual([
    "# Project\n",
    false,
    true,
  ]);
  expect(worktree.git("status", "--porcelain")).toBe("");
});

test("a person's own edit at the plan gate is kept", async () => {
  const world = createWorld({ script: { turns: [[{ say: "The plan" }], BUILD] } });
  await world.user.run({ ...PLAN, gates: ["plan"] });
  world.worktree().write({ "mine.txt": "mine\n" });
  await world.user.approve();
  expect([world.project.read("mine.txt"), world.project.read("feature.txt")]).toEqual(["mine\n", "built\n"]);
});

test("after a kill during a revision, the old plan is not offered again and the turn's edits don't land", async () => {
  const revising: Step[] = [{ shell: "echo x > stray.txt" }, { say: "Half a" }, { wait: "never" }];
  const world = createWorld({ script: { turns: [[{ say: "Old plan" }], revising, [{ say: "New plan" }], BUILD] } });
  await world.user.run({ ...PLAN, gates: ["plan"] });
  const owner = world.start("reject", "1", "--reason", "Think again");
  await world.agent.reached("never");
  await owner.stop("SIGKILL");

  await world.user.resume();
  expect(world.agent.prompts[2]).toContain("Think again");
  expect(world.log().state.documents.plan).toMatchObject({ text: "New plan", status: "written" });
  await world.user.approve();
  expect([world.project.has("feature.txt"), world.project.has("stray.txt")]).toEqual([true, false]);
});

test("a plan that is approved with its own text was not edited", async () => {
  const world = createWorld({ script: { turns: [[{ say: "The plan" }], BUILD] } });
  await world.user.run(PLAN);
  await world.user.approve("1a", { text: "The plan\n" });
  expect(world.log().all("document_written")).toMatchObject([{ by: "agent" }]);
});

test("an agent that writes no plan pauses the run", async () => {
  const world = createWorld({ script: { turns: [[{ tool: "Read" }]] } });
  const { exitCode, stdout } = await world.vibe(...RUN_PLAN, "--gates", "none");
  expect([exitCode, world.log().state.status]).toEqual([3, "paused"]);
  expect(stdout).toContain("without writing a plan");
});

test("a plan too long for an event reaches the build whole", async () => {
  const world = createWorld({ script: { turns: [[{ say: "step\n", times: 20_000 }, { say: "The end" }], BUILD] } });
  await world.user.run({ ...PLAN, gates: [] });
  const plan = `${"step\n".repeat(20_000)}The end`;
  expect(world.agent.prompts[1]).toContain(plan);
  expect((await world.vibe("plan", "1", "--json")).json.text).toBe(plan);
});

test("a turn that a denial cut short is not taken for the spec", async () => {
  const cutShort = [{ say: "Let me look around." }, { run: "true", ask: true }, { stop: "cancelled" }];
  const world = createWorld({ script: { turns: [cutShort, [{ say: "The spec" }], [{ say: "The plan" }]] } });
  await (await world.host()).call("create", { prompt: "Add the feature", workflow: "full" });
  await world.log().event("approval_requested", { kind: "permission" });
  await world.user.reject("1a", { reason: "Just read it" });
  await world.log().event("approval_requested", { kind: "plan" });
  expect(world.agent.prompts[1]).toContain("Just read it");
  expect(world.log().state.documents).toMatchObject({ spec: { text: "The spec" }, plan: { text: "The plan" } });
});

test("a switch of agent at a gate is refused with the way to do it, and that way keeps the plan", async () => {
  const world = createWorld({ script: { turns: [[{ say: "The plan" }]] } });
  world.addAgent("other", {});
  await world.user.run({ prompt: "Add the feature", workflow: "plan" });
  expect((await world.vibe("resume", "1", "--agent", "other")).stderr).toContain('"vibe cancel 1a"');

  await world.user.cancel();
  expect(await world.user.resume("1a", { agent: "other" })).toMatchObject({ status: "waiting" });
  expect(world.log().state).toMatchObject({ agent: "other", documents: { plan: { text: "The plan" } } });
});
