import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createSampleProject } from "../../engine/host/sample.ts";
import { PLAIN_TASK, TOUR_TASK } from "../../resources/demo/sample.ts";
import { interruptStart } from "../server/serve.ts";
import type { Folder } from "../support/folder.ts";
import { PACKAGE_ROOT } from "../support/paths.ts";
import { RunLog } from "../support/run-log.ts";
import { suite } from "../support/suite.ts";
import { passingUserOf } from "../support/user.ts";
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
    expect(demo.stdout).toMatch(/Dead links[^]*went back to the agent[^]*The new tests fail without this change/);
    expect(log.all("approval_resolved")).toMatchObject([
      { kind: "permission", by: "demo" },
      { kind: "merge", by: "demo" },
    ]);
    expect(log.types).toEqual(expect.arrayContaining(["agent_thought", "agent_plan"]));
    expect(log.all("tool_called", { tool_kind: "edit" })[0]!.patch).toContain('+    .normalize("NFD")');
    expect(Object.values(log.state.usage).every((value) => value === null)).toBe(true);
    const ran = log.all("tool_called", { tool_kind: "execute" })[0]!;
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
    await createSampleProject({ dataDir: user.world.data.path, env: user.world.env });
    const vibe = (...args: string[]) => user.world.vibe(...args, "-C", user.sample);
    const run = user.world.start("run", PLAIN_TASK, "--no-wait", "-C", user.sample);
    await user.log.permission();
    return { ...user, vibe, run };
  }

  test("honours a denial, and says that it can't do a follow-up", async () => {
    const { log, vibe, run } = await sampleTask();

    await vibe("reject", "1a");
    expect((await run.ended).stdout).toContain("I didn't run the tests");
    const { call } = log.all("tool_called", { tool_kind: "execute" })[0]!;
    expect(log.all("tool_returned", { call })).toMatchObject([{ is_error: true }]);

    expect((await vibe("send", "1a", "Add a changelog")).stdout).toContain("I can't do that");
    expect(log.state.approvals).toMatchObject([{ kind: "merge" }]);
  });

  test("can be cancelled, and on resume doesn't make its edit twice", async () => {
    const { log, vibe, run } = await sampleTask();
    expect((await run.stop("SIGINT")).exitCode).toBe(130);

    const resumed = vibe("resume", "1a");
    await log.permission(2);
    await vibe("approve", "1a");

    expect((await resumed).stdout).toContain("The tests pass");
    expect(log.state.changes).toEqual({ files: 3, additions: 9, deletions: 0 });
  });

  /** A sample in a host of the test's own, with some files changed. */
  async function sampleWith(change: (sample: Folder) => void = () => {}) {
    const { world, log, sample: root } = newUser();
    await createSampleProject({ dataDir: world.data.path, env: world.env });
    const sample = world.folder("data/samples/sample");
    change(sample);
    sample.git("commit", "--all", "--allow-empty", "--message", "Mine");
    const host = await world.host(root);
    const decide = async (asked: Promise<{ approval: string }>, how: "approve" | "reject" = "approve") =>
      host.call(how, { run: "1a", approval: (await asked).approval });
    return { world, sample, log, host, decide };
  }

  test.each([
    { answer: "Drop the dots", slug: "kasespatzle" },
    { answer: "Add an e", slug: "kaesespaetzle" },
    { answer: undefined, slug: "kasespatzle" },
  ])("with the answer $answer, comes to the gate with $slug", async ({ answer, slug }) => {
    const { log, host, decide } = await sampleWith();
    await host.call("create", { prompt: TOUR_TASK });

    const asked = log.event("approval_requested", { kind: "question" });
    if (answer) await host.call("answer", { run: "1a", approval: (await asked).approval, answers: [answer] });
    else await decide(asked, "reject");
    await decide(log.permission());
    await log.gate();

    expect(log.all("tool_called", { tool_kind: "edit" })[1]!.patch).toContain(`"${slug}"`);
    expect(log.state.checks).toMatchObject([{ passed: true }]);
  });

  test("takes a rejection that it knows, in files saved with CRLF, and a second task finds the work done", async () => {
    const files = ["slugify.js", "slugify.test.js", "blog.js"];
    const { world, sample, log, host, decide } = await sampleWith((folder) => {
      for (const file of files) folder.write({ [file]: folder.read(file).replaceAll("\n", "\r\n") });
    });
    await host.call("create", { prompt: PLAIN_TASK });
    await decide(log.permission());

    await host.call("reject", { run: "1a", approval: (await log.gate()).approval, reason: 'Turn "&" into "and"' });
    await decide(log.gate(2));
    await log.status("done");

    expect(sample.read("slugify.test.js")).toContain("salt-and-pepper");
    for (const file of files) expect(sample.read(file)).not.toMatch(/[^\r]\n/);
    expect(await testsPass(world, sample.path)).toBe(true);
    const second = await passingUserOf(world, sample.path).run({ prompt: "Spell & as and" });
    expect(second).toMatchObject({ status: "paused", reason_code: "no_changes" });
    expect(new RunLog(sample.path, "2a").text).toContain("already there");
  });

  test("says so when a file no longer fits its script, and edits nothing for a question", async () => {
    const { world, sample, log } = await sampleWith((folder) => folder.write({ "slugify.js": "// Mine\n" }));
    const user = passingUserOf(world, sample.path);

    expect(await user.run({ prompt: PLAIN_TASK })).toMatchObject({ status: "paused", reason_code: "no_changes" });
    expect(log.text).toContain("my script no longer fits");
    await user.ask({ prompt: "Where do accents go?" });
    expect(new RunLog(sample.path, "2a").text).toContain("I can't do that");
  });

  test("still does the task of the first release's sample, which had a failing test and no blog", async () => {
    const { world, sample, log, host, decide } = await sampleWith((folder) => {
      folder.git("rm", "blog.js", "links.test.js", "server.js", "index.html");
      const failing = `test("keeps accented letters, without their accents", () => {
        assert.equal(slugify("Crème Brûlée"), "creme-brulee");
      });`;
      folder.write({ "slugify.test.js": folder.read("slugify.test.js") + failing });
    });
    expect(await testsPass(world, sample.path)).toBe(false);

    await host.call("create", { prompt: "Fix the failing test: slugify drops accented letters" });
    await decide(log.permission());
    await decide(log.gate());

    expect((await log.status("done")).changes).toEqual({ files: 1, additions: 2, deletions: 0 });
    expect(await testsPass(world, sample.path)).toBe(true);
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
    await log.event("approval_requested", { kind: "question" });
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
