import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { builds, LIMIT, overnight, planOf, proposes, type Part } from "../support/plans.ts";
import type { Script } from "../support/scripted-agent.ts";
import { userOf } from "../support/user.ts";
import { createWorld, type WorldOptions } from "../support/world.ts";

/** Run 1a at the gate of its plan, in a host that watches. Its subtasks will be 2a and so on, level by level. */
async function planned(parts: Part[], replies: Script["replies"] = [], options: WorldOptions = {}, task = {}) {
  const rest = parts.filter(({ id }) => !replies.some(({ to }) => to === builds(id).to)).map(({ id }) => builds(id));
  const world = createWorld({ script: { replies: [proposes(parts), ...replies, ...rest] }, ...options });
  const user = await userOf(world);
  user.host.keepWatch();
  await user.run({ workflow: "split", ...task });
  const statuses = async () => (await user.call("list", {})).map((run) => run.outcome ?? run.reason_code ?? run.status);
  return { world, user, statuses, atGate: () => world.log().event("approval_requested", { kind: "merge" }) };
}

test("twelve subtasks with a diamond, a conflict, a failing check and a usage limit reach one gate with nobody there", async () => {
  const { parts, replies, check } = overnight();
  const world = createWorld({ script: { replies }, config: { checks: [check] } });
  world.addAgent("capped", { replies: [{ to: "", steps: [LIMIT] }] });
  const spare = world.addAgent("spare", { replies });
  const user = await userOf(world);
  user.host.keepWatch();
  await user.run({ workflow: "split", agent: "scripted", fallback: ["spare"] });

  expect(await user.approve()).toMatchObject({ reason_code: "subtasks", worktree: null });
  for (const [index] of parts.entries()) await world.log().event("subtask_changed", {}, index + 1);
  await world.log().event("approval_requested", { kind: "merge" });

  const [parent, ...subtasks] = await user.call("list", {});
  const named = (id: string) => subtasks.find(({ title }) => title === `Part ${id}`)!;
  const logs = subtasks.map(({ id }) => world.log(id));
  expect(subtasks).toMatchObject(parts.map(() => ({ parent: "1a", outcome: "merged", base: parent!.branch })));
  expect(logs.flatMap((log) => log.all("approval_requested"))).toEqual([]);
  expect(
    logs
      .flatMap((log) => log.all("message_queued").map(({ kind }) => kind))
      .filter((kind) => kind !== "subtask_context")
      .toSorted(),
  ).toEqual(["check_failure", "conflict"]);
  expect(named("limited").agent).toBe("spare");
  expect(spare.prompts[0]).toMatch(/\[limited\]\n[^]*Do it[^]*"id": "last"[^]*Part top: merged, and changed top\.txt/);
  const commits = world.project.git("rev-list", "--reverse", `main..${parent!.branch}`).split("\n");
  for (const { merged_commit, after } of subtasks)
    for (const other of after)
      expect(commits.indexOf(world.log(other).state.merged_commit!)).toBeLessThan(commits.indexOf(merged_commit!));
  const copy = world.folder("copy");
  copy.git("clone", "--quiet", world.project.path, ".");
  const checked = await world.spawn("sh", [
    "-c",
    `cd '${copy.path}'; for each in ${commits.join(" ")}; do git checkout -q $each && (${check}) && echo passed; done`,
  ]).ended;
  expect(checked.stdout).toBe("passed\n".repeat(12));

  expect(await user.approve()).toMatchObject({ outcome: "merged", changes: { files: 13 } });

  expect([world.project.git("rev-list", "--count", "main"), world.project.git("branch", "--list", "vibe/*")]).toEqual([
    "2",
    "",
  ]);
  expect(await user.call("why", { path: "limited.txt", line: 1 })).toMatchObject({
    run: { id: "1a" },
    subtask: { id: named("limited").id },
    writer: { cause: "agent", agent: "spare" },
  });
  expect((await user.call("history", {})).total).toMatchObject({ runs: 1, results: { merged: 1 } });
  await expect(user.undo(named("top").id)).rejects.toThrow("Only the whole, 1a, can be undone");
  expect(await user.undo()).toMatchObject({ outcome: "reverted" });
});

test("a plan that can't be run is repaired once, and then refused with its cause", async () => {
  const cycle = planOf([
    { id: "a", after: ["b"] },
    { id: "b", after: ["a"] },
  ]);
  const turns = [planOf([{ id: "a", agent: "nobody" }]), cycle, planOf([{ id: "a" }])].map((say) => [{ say }]);
  const world = createWorld({ script: { turns } });

  expect(await world.user.run({ workflow: "split" })).toMatchObject({
    reason_code: "plan_invalid",
    reason: expect.stringContaining("a → b → a"),
  });
  expect(world.agent.prompts[1]).toContain('"a" names an agent that can\'t be used');
  expect(await world.user.resume()).toMatchObject({ approvals: [{ kind: "plan" }] });
  await expect(world.user.approve("1a", { text: cycle })).rejects.toThrow("cycle");

  const edited = await world.user.approve("1a", { text: planOf([{ id: "y", after: ["x"] }, { id: "x" }]) });

  expect(edited.subtasks).toMatchObject([
    { id: "x", run: "2a" },
    { id: "y", run: "3a", after: ["2a"] },
  ]);
  await expect(world.user.send()).rejects.toThrow("has subtasks at work");
});

test("a subtask that fails holds up only those that wait for it, and can go to another agent or be dropped", async () => {
  const parts = [{ id: "a" }, { id: "b" }, { id: "c" }, { id: "d", after: ["a", "b"] }];
  const { world, user, statuses, atGate } = await planned(parts, [
    builds("a", [{ crash: 1 }]),
    builds("b", [{ crash: 1 }]),
  ]);
  world.addAgent("other", { replies: [builds("a")] });
  await user.approve();

  await expect.poll(statuses).toEqual(["subtasks", "agent_failed", "agent_failed", "merged", "after"]);
  await user.discard("3a");
  expect((await world.vibe("show", "3a")).stdout).toContain("vibe undo 3a");
  await user.resume("2a", { agent: "other" });
  await atGate();

  expect(await user.changed()).toEqual(["a.txt", "c.txt", "d.txt"]);
  expect(world.agent.prompts.at(-1)).toContain("Part b: the user dropped it");
  await expect(user.undo("3a")).rejects.toThrow("no longer waits for it");
  expect((await world.vibe("show", "3a")).stdout).not.toContain("vibe undo");
  await user.send("One more thing");
  expect(world.agent.prompts.at(-1)).toMatch(/You may edit files[^]*- Part b: dropped[^]*One more thing/);
  await expect(user.rewind(0)).rejects.toThrow("has no turn 0");
});

test("stop, resume, discard and undo work on the whole", async () => {
  const parts = [{ id: "a" }, { id: "b" }, { id: "c", after: ["b"] }];
  const config = { setup: ["true"], teardown: ['echo "$VIBE_RUN" >> "$HOME/down"'] };
  const { world, user, statuses, atGate } = await planned(
    parts,
    [builds("b", [{ write: "b.txt", text: "b\n" }, { wait: "go" }])],
    { config },
  );
  const folder = world.worktree().path;
  await user.approve();
  await Promise.all([world.agent.reached("go"), world.log().event("subtask_changed")]);
  expect([existsSync(folder), world.home.read("down")]).toEqual([false, "1a\n2a\n"]);

  await user.cancel();
  expect(await statuses()).toEqual(["cancelled", "merged", "cancelled", "cancelled"]);
  await user.resume();
  await expect.poll(statuses).toEqual(["subtasks", "merged", "running", "after"]);
  const { kept_ref } = await user.discard();
  expect(await statuses()).toEqual(["discarded", "merged", "discarded", "discarded"]);
  expect([world.project.git("show", `${kept_ref}:a.txt`), world.project.git("branch", "--list", "vibe/*")]).toEqual([
    "a",
    "",
  ]);
  expect(world.log().all("notice")).toEqual([]);

  await user.undo();
  await expect(user.call("edit", { run: "4a", prompt: "Land elsewhere" })).rejects.toThrow("is a subtask");
  world.agent.signal("go");
  await user.resume();
  await atGate();

  expect(await user.changed()).toEqual(["a.txt", "b.txt", "c.txt"]);
});

test("one budget covers them all, and raising it resumes them", async () => {
  const spends = (id: string) => builds(id, [{ write: `${id}.txt`, text: "x" }, { usage: { input: 60, output: 0 } }]);
  const parts = [{ id: "a" }, { id: "b", after: ["a"] }, { id: "c", after: ["b"] }];
  const { world, user, statuses, atGate } = await planned(
    parts,
    parts.map(({ id }) => spends(id)),
    {},
    { budget: { tokens: 100 } },
  );
  await user.approve();

  await expect.poll(async () => (await statuses()).includes("budget")).toBe(true);
  expect((await statuses()).slice(0, 2)).toEqual(["subtasks", "merged"]);
  const stopped = (await user.call("list", {})).find(({ reason_code }) => reason_code === "budget")!;
  expect(stopped).toMatchObject({
    reason: "1a and its subtasks have used their budget of 100 tokens.",
    remedy: { target: "1a" },
  });
  expect((await world.vibe("budget", stopped.id)).stdout).toContain("shares the budget of 1a:\n120 of 100 tokens");
  await user.call("budget", { run: stopped.id, tokens: 1000 });
  await atGate();

  expect(await user.show()).toMatchObject({ settings: { budget: { tokens: 1000 } }, changes: { files: 3 } });
});

test("subtasks have the whole's images and later settings, and the whole meets a base that has moved", async () => {
  const replies = [
    builds("a", [{ wait: "go" }, { shell: "touch a.txt; git add -A; git commit -qm own; git switch -qc other" }]),
    { to: "- b.txt", steps: [{ write: "b.txt", text: "both\n" }] },
  ];
  const images = [{ mime: "image/png", base64: "aGk=" }];
  const { world, user, atGate } = await planned([{ id: "a" }, { id: "b", after: ["a"] }], replies, {}, { images });
  await user.approve();
  await world.agent.reached("go");

  await user.call("set", { run: "1a", checks: ['echo "$VIBE_RUN" >> "$HOME/checked"'] });
  await expect(user.run({ after: ["2a"] })).rejects.toThrow("Wait for 1a instead");
  world.project.commit({ "b.txt": "theirs\n" });
  world.project.git("gc", "--quiet", "--prune=now");
  world.agent.signal("go");
  await atGate();

  expect(world.home.read("checked")).toMatch(/^2a\n3a\n1a\n/);
  expect((await user.call("attachment", { run: "3a", file: (await user.show("3a")).images[0]!.file })).base64).toBe(
    "aGk=",
  );
  await user.approve();
  expect(await user.approve()).toMatchObject({ outcome: "merged" });
  expect(world.project.read("b.txt")).toBe("both\n");
  expect(await user.draft({ from: "2a" })).toMatchObject({ base: "main" });
});

test("a subtask that changes nothing needs a person, and the whole lands with the edits that it began with", async () => {
  const parts = [{ id: "a" }, { id: "b" }];
  const world = createWorld({
    script: {
      replies: [proposes(parts), builds("a", [{ say: "Which one?" }]), builds("b", [{ shell: "cp mine.txt b.txt" }])],
    },
  });
  world.project.write({ "mine.txt": "mine\n" });
  const user = await userOf(world);
  user.host.keepWatch();
  await user.run({ workflow: "split", with_changes: true });
  await user.approve();

  await world.log("2a").event("paused", { code: "no_changes" });
  await user.discard("2a");
  await world.log().event("approval_requested", { kind: "merge" });

  expect(await user.approve()).toMatchObject({ outcome: "merged" });
  expect([world.project.read("b.txt"), world.project.git("status", "--short")]).toEqual(["mine\n", ""]);
});
