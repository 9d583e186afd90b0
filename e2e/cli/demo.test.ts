import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createSampleProject } from "../../engine/host/sample.ts";
import { interruptStart } from "../server/serve.ts";
import { PACKAGE_ROOT } from "../support/paths.ts";
import { RunLog } from "../support/run-log.ts";
import { suite } from "../support/suite.ts";
import { createWorld, type World } from "../support/world.ts";

/** A new user: no config, no agents and no git identity. */
function newUser() {
  const world = createWorld();
  for (const file of ["home/.gitconfig", "data/config.json", "data/agents.json"]) rmSync(world.root.file(file));
  const sample = world.data.file("samples/sample");
  return { world, sample, log: new RunLog(sample, "1a") };
}

async function testsPass(world: World, cwd: string) {
  return (await world.spawn(process.execPath, ["--test"], { cwd }).ended).exitCode === 0;
}

describe("vibe demo", () => {
  test("with no terminal, answers its own approvals and merges a real fix", async () => {
    const { world, sample, log } = newUser();

    const demo = await world.vibe("demo", "-C", world.home.path);

    expect(demo).toMatchObject({ exitCode: 0, stderr: "" });
    expect(demo.stdout).toMatch(/scripted[^]*answers its own approvals[^]*node --test[^]*Merged into main/);
    expect(log.all("approval_resolved")).toMatchObject([
      { kind: "permission", by: "demo" },
      { kind: "merge", by: "demo" },
    ]);
    expect(log.types).toEqual(expect.arrayContaining(["agent_thought", "agent_plan"]));
    expect(log.all("tool_called", { tool_kind: "edit" })[0]!.patch).toContain('+    .normalize("NFD")');
    expect(Object.values(log.state.usage).every((value) => value === null)).toBe(true);
    const ran = log.all("tool_returned").at(-1)!;
    expect((await world.vibe("trace", "1a", ran.call, "-C", sample)).stdout).toMatch(/pass 3/);
    expect(await testsPass(world, sample)).toBe(true);
  });

  test("works with no node on the PATH, and leaves an earlier sample alone", async () => {
    const { world } = newUser();
    world.data.write({ "samples/sample/mine.txt": "mine" });
    rmSync(world.bin.file("node"));
    world.env.PATH = world.bin.path;

    const demo = await world.vibe("demo", "--json");

    expect(demo.exitCode).toBe(0);
    expect(demo.envelopes.map(({ event }) => event)).toContainEqual(
      expect.objectContaining({ type: "validation_finished", passed: true }),
    );
    expect(demo.stderr).toContain("sample-2");
    expect(world.data.read("samples/sample/mine.txt")).toBe("mine");
  });
});

describe("the demo agent", () => {
  async function sampleTask() {
    const user = newUser();
    const { prompt } = await createSampleProject({ dataDir: user.world.data.path, env: user.world.env });
    const vibe = (...args: string[]) => user.world.vibe(...args, "-C", user.sample);
    const run = user.world.start("run", prompt, "--no-wait", "-C", user.sample);
    await user.log.permission();
    return { ...user, vibe, run };
  }

  test("honours a denial, and says that it can't do a follow-up", async () => {
    const { world, sample, log, vibe, run } = await sampleTask();
    expect(await testsPass(world, sample)).toBe(false);

    await vibe("reject", "1a");
    expect((await run.ended).stdout).toContain("I didn't run the tests");
    expect(log.all("tool_returned").at(-1)).toMatchObject({ is_error: true });

    expect((await vibe("send", "1a", "Add a changelog")).stdout).toContain("I can't do that");
  });

  test("can be cancelled, and on resume doesn't make its edit twice", async () => {
    const { log, vibe, run } = await sampleTask();
    expect((await run.stop("SIGINT")).exitCode).toBe(130);

    const resumed = vibe("resume", "1a");
    await log.permission(2);
    await vibe("approve", "1a");

    expect((await resumed).stdout).toContain("The tests pass");
    expect(log.state.changes).toEqual({ files: 1, additions: 2, deletions: 0 });
  });

  test("says that it can't do any other task, and changes nothing", async () => {
    const world = createWorld();
    const run = await world.vibe("run", "Write a web server", "--agent", "demo");

    expect(run.exitCode).toBe(3);
    expect(run.stdout).toContain("I can't do that. I'm a scripted demo");
    expect(world.log().state).toMatchObject({ status: "paused", reason_code: "no_changes" });
  });
});

suite("npm start where Electron can't start", process.platform === "linux" ? null : "it needs Linux", () => {
  test.each([
    { lack: "display", env: {}, says: "there is no display" },
    { lack: "binary", env: { DISPLAY: ":none", ELECTRON_OVERRIDE_DIST_PATH: "missing" }, says: "Electron's binary" },
  ])("with no $lack, it says so and serves the sample project", async ({ env, says }) => {
    const { world, log } = newUser();

    const started = world.spawn("npm", ["start", "--prefix", PACKAGE_ROOT], { env });
    await started.printed("#pair=");
    await log.permission();
    interruptStart(world);
    await started.ended;

    expect(started.stderr).toContain(says);
    expect(started.stderr).not.toMatch(/^\s+at /m);
    expect(log.state.status).toBe("interrupted");
  });

  test("it serves the project that it is given", async () => {
    const world = createWorld();

    const started = world.spawn("npm", ["start", "--prefix", PACKAGE_ROOT, "--", "."]);
    await started.printed("#pair=");
    interruptStart(world);

    expect((await started.ended).stdout).toContain(`Serving ${world.project.path} at`);
  });
});
