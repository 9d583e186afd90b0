import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { builds, proposes } from "../support/plans.ts";
import { sshRunner, startSshd } from "../support/runners/sshd.ts";
import { worldOn } from "../support/runners/index.ts";
import { suite } from "../support/suite.ts";
import { createWorld, type WorldOptions } from "../support/world.ts";

/** The runner `box` is there, and is not the default. */
const worldWithBox = (options: WorldOptions = {}) =>
  worldOn({ name: "box", join: startSshd }, { ...options, user: { runner: undefined, ...options.user } });

test("whoever uses no runner has no problem with one, and is offered the sandbox with `all`", async () => {
  const world = createWorld();

  const { exitCode, json } = await world.vibe("runners", "--json");
  const added = await world.vibe("add", "Do it", "--permissions", "all");
  const quiet = await world.vibe("add", "Do it", "--permissions", "all", "--json");

  expect(exitCode).toBe(0);
  expect(json).toMatchObject([
    { name: "local", is_default: true, verdict: "ok", permissions: "edits" },
    { name: "sandbox", is_default: false, verdict: expect.stringMatching(/ok|note/), permissions: "all" },
  ]);
  expect(added.stderr).toMatch(/^vibe: [^\n]*--runner sandbox\.\n$/);
  expect(quiet.stderr).toBe("");
  expect((await world.vibe("list")).stdout).not.toContain("RUNNER");
  expect((await world.vibe("runners", "sandbx")).stderr).toContain('Did you mean "sandbox"?');
});

suite("runners at the command line", sshRunner.whyNot, () => {
  test("a test names what an SSH runner has and lacks, and leaves nothing there", async () => {
    const { world, runner } = await worldWithBox();
    const host = await world.host();
    const problems = async () => {
      const [{ findings }] = await host.call("testRunners", { runner: "box" });
      return findings.flatMap(({ verdict, message }) => (verdict === "problem" ? message : [])).join("\n");
    };

    const sound = await world.vibe("runners", "box");
    expect(sound.exitCode).toBe(0);
    expect(sound.stdout).toMatch(
      /^box {2}SSH: build-box · 4 at once\n {2}✓ .* on build-box, with git \d.*\n {2}✓ Agents: scripted\n$/,
    );
    expect(readdirSync(runner.home.file(".cache/vibe"))).toEqual([]);

    await host.call("configure", { scope: "project", values: { agent: "codex" } });
    expect(await problems()).toMatch(/Codex, the default agent, is not installed there.*npm install -g \S+codex-acp@/);
    runner.keys.write({ "user.pub": runner.keys.read("host.pub") });
    expect(await problems()).toMatch(/Permission denied \(.*\nNo key was accepted/);
    runner.keys.write({ known_hosts: "" });
    expect(await problems()).toMatch(/Host key verification failed\.\n.*Run "ssh build-box" once/);

    const [tested, doctor] = await Promise.all([world.vibe("runners"), world.vibe("doctor")]);
    expect([tested.exitCode, doctor.exitCode]).toEqual([1, 1]);
    expect(doctor.stdout).toMatch(/✗ Runner box .*Host key[^]*"vibe runners box"/);

    world.env.VIBE_RUN = "1a";
    const [refused, listed] = await Promise.all([world.vibe("runners"), world.vibe("runners", "--no-test")]);
    expect(refused.stderr).toContain("An agent can't test a runner");
    expect(listed.stdout).toContain("SSH: build-box");
  });

  test("a question, a draft and a schedule keep their runner, and a run shows it", async () => {
    const { world } = await worldWithBox({ script: { turns: [[{ say: "Because." }]], replies: [builds("a")] } });
    const host = await world.host();

    await world.vibe("ask", "Why?", "--runner", "box");
    const { json: schedule } = await world.vibe("schedule", "add", "@yearly", "Tidy", "--runner", "box", "--json");
    await host.call("removeSchedule", { id: schedule.id });
    await host.call("create", { prompt: "Later", runner: "box", draft: true });
    await host.call("edit", { run: "2a", prompt: "[a]\n" });
    await host.call("start", { run: "2a" });
    await world.log("2a").gate();

    expect(world.log("1a").all("place_entered")).toMatchObject([{ where: "on build-box" }]);
    expect(schedule.settings.runner).toBe("box");
    const [list, show, path] = await Promise.all([
      world.vibe("list"),
      world.vibe("show", "2a"),
      world.vibe("path", "2a"),
    ]);
    expect(list.stdout).toMatch(/RUNNER[^]*2a .* scripted +box /);
    expect(show.stdout).toMatch(/Runner +box, on build-box\n/);
    expect([path.stdout, path.stderr]).toEqual([
      `${world.worktree("2a").path}\n`,
      expect.stringContaining("within 10 seconds"),
    ]);
  });

  test("a plan may name an agent that only the runner has, and a sign-in is asked for there", async () => {
    const { world } = await worldWithBox({ script: { replies: [proposes([{ id: "a", agent: "codex" }])] } });
    const signedOut = [{ error: { code: -32000, message: "Authentication required" } }];
    world.addAgent("locked", { before: { "session/new": signedOut } });

    const split = await world.user.run({ workflow: "split", runner: "box" });
    const locked = await world.user.run({ agent: "locked", runner: "box" });

    expect(split.approvals).toMatchObject([{ kind: "plan" }]);
    expect(locked).toMatchObject({ reason_code: "sign_in", remedy: { action: "add_profile" } });
    expect(locked.reason).toMatch(/not signed in on the runner "box".*Sign in there/);
    await expect(world.user.call("launch", { run: "2a", sign_in: true })).rejects.toThrow("Sign in there");
    const switched = await world.user.resume("2a", { agent: "codex" });
    expect(switched.reason).toContain("codex-acp is not installed on build-box");
  });
});
