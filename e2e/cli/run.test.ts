import { describe, expect, test } from "vitest";
import { BUILT_CLI } from "../support/paths.ts";
import { createWorld } from "../support/world.ts";

const EDIT = { write: "note.txt", text: "hello\n" };
const SLOW = { turns: [[{ say: "Working.\n" }, { wait: "go" }, EDIT]] };

describe("vibe run", () => {
  test("piped, prints plain text, a line for each call and check, and the merge", async () => {
    const turn = [{ think: "Private." }, { say: "On it." }, { tool: "Look around" }, { tool: "Slip", failed: true }];
    const world = createWorld({ script: { turns: [[...turn, EDIT]] } });

    const run = await world.vibe("run", "Write", "a", "note", "--gates", "none", "--check", "test -f note.txt");

    expect(run).toMatchObject({ exitCode: 0, stderr: "" });
    expect(run.stdout).toMatch(/^1a: Write a note\n/);
    expect(run.stdout).toContain("\nOn it.\n  ✓ Look around\n  ✗ Slip\n");
    expect(run.stdout).toContain("✓ Check: test -f note.txt");
    expect(run.stdout).toContain(`1a: Merged into main as ${world.project.git("rev-parse", "--short=7", "HEAD")}`);
    expect(run.stdout).not.toMatch(/[^\P{Cc}\n]|Private/u);
  });

  test("with --json, prints the log and nothing else", async () => {
    const world = createWorld();
    const run = await world.vibe("run", "Write a note", "--gates", "none", "--json");

    expect(run).toMatchObject({ exitCode: 0, stderr: "" });
    expect(run.envelopes).toEqual(world.log().envelopes);
    expect(run.envelopes.at(-1)!.event).toMatchObject({ type: "run_finished", status: "done" });
  });

  test("its flags become the run's settings", async () => {
    const world = createWorld({ config: { checks: ["false"] } });
    world.addAgent("other", { models: ["small", "large"] });
    world.project.git("branch", "release");

    const flags = "--agent other --model large --workflow quick --base release --gates plan,merge --permissions ask";
    const added = await world.vibe("add", "Write", ...flags.split(" "), "--check", "one", "--check", "two", "--json");

    expect(added.json.settings).toMatchObject({
      agent: "other",
      model: "large",
      base: "release",
      gates: ["plan", "merge"],
      permissions: "ask",
      checks: ["one", "two"],
    });
  });

  test("takes the prompt from a file, or from stdin", async () => {
    const world = createWorld();
    world.home.write({ "task.md": "\ufeffFrom a file\n\nMore.\n" });

    const fromFile = await world.vibe("add", "--file", world.home.file("task.md"), "--json");
    const fromStdin = await world.spawn("node", [BUILT_CLI, "run", "--file", "-", "--no-wait"], { input: "Piped" })
      .ended;

    expect(fromFile.json.prompt).toMatch(/^From a file\n\nMore\./);
    expect(fromStdin.exitCode).toBe(3);
    expect(world.agent.prompts[0]).toContain("Piped");
  });

  test("waits at the gate, says how to answer, and takes another process's answer", async () => {
    const world = createWorld();
    const run = world.start("run", "Write a note");
    await run.printed("vibe approve 1a");

    expect(await world.vibe("approve", "1")).toMatchObject({ exitCode: 0, stdout: "Approved: merge 1a into main\n" });

    expect((await run.ended).exitCode).toBe(0);
    expect(world.project.has("1a.txt")).toBe(true);
  });

  test("--no-wait waits for a permission, and leaves at the gate", async () => {
    const world = createWorld({ script: { turns: [[{ run: "touch made", ask: true }]] } });
    const run = world.start("run", "Make a file", "--no-wait");
    await run.printed("The agent wants to run:\n  touch made\n");

    expect((await world.vibe("approve", "1a")).stdout).toBe("Approved: touch made\n");

    expect((await run.ended).exitCode).toBe(3);
    expect(run.stdout).toContain("1a: Ready to merge");
  });

  test("exits with 3 and the end of the output when checks keep failing", async () => {
    const world = createWorld({ config: { checks: ["echo 2 tests broke; exit 1"] } });
    const run = await world.vibe("run", "Write a note");

    expect(run.exitCode).toBe(3);
    expect(run.stdout).toContain("\n    2 tests broke\n");
    expect(run.stdout).toContain("1a: Checks still fail");
  });

  test("exits with 1 and the reason when the agent crashes", async () => {
    const world = createWorld({ script: { turns: [[{ crash: 7, stderr: "out of tokens" }]] } });
    const run = await world.vibe("run", "Write a note");

    expect(run.exitCode).toBe(1);
    expect(run.stdout).toMatch(/1a: Failed[^]*out of tokens[^]*vibe resume 1a/);
  });

  test("control characters are spelt out in text, and escaped in JSON", async () => {
    const odd = "\x1b[2J\x9b\x07\u202e";
    const world = createWorld({ script: { turns: [[{ say: odd }, { tool: odd }, { write: `a${odd}`, text: "x" }]] } });
    const outputs = [await world.vibe("run", `Task ${odd}`, "--no-wait")];
    for (const args of ["list", "show 1", "trace 1", "diff 1 --stat", "events 1", "show 1 --json"]) {
      outputs.push(await world.vibe(...args.split(" ")));
    }

    for (const { stdout } of outputs) expect(stdout).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
    expect(outputs[0]!.stdout).toContain("\\x1b[2J\\x9b\\x07\\u202e");
    expect(outputs.at(-1)!.json.prompt).toBe(`Task ${odd}`);
  });
});

describe("--detach", () => {
  test("prints the run, which goes on to the gate and leaves no process there", async () => {
    const world = createWorld({ script: SLOW });

    const detached = await world.vibe("run", "Write a note", "--detach", "--json");

    expect(detached.exitCode).toBe(0);
    expect(detached.json).toMatchObject({ id: "1a", status: expect.stringMatching(/queued|running/) });
    await world.agent.reached("go");
    expect((await world.vibe("show", "1a", "--json")).json.status).toBe("running");
    world.agent.signal("go");
    await world.log().gate();
    await expect.poll(() => world.processes()).toEqual([]);
    expect(world.log().types).not.toContain("interrupted");
    expect(world.log().all("run_created")[0]!.draft).toBe(false);
  });

  test("starts a draft and resumes a run too", async () => {
    const world = createWorld({ script: { turns: [[{ crash: 1 }], [EDIT]] } });
    await world.vibe("add", "Write a note", "--gates", "none");

    expect((await world.vibe("start", "1", "--detach")).stdout).toContain("1a is going in the background");
    await world.log().status("failed");
    expect((await world.vibe("resume", "1", "--detach")).exitCode).toBe(0);

    expect((await world.log().status("done")).outcome).toBe("merged");
  });

  test("reports a refusal as the foreground would", async () => {
    const world = createWorld();
    const refused = await world.vibe("run", "Write a note", "--agent", "nobody", "--detach", "--json");

    expect(refused.exitCode).toBe(1);
    expect(refused.json.error.code).toBe("unknown_agent");
  });
});

describe("signals", () => {
  test.each([
    { signal: "SIGINT", exitCode: 130, status: "cancelled", last: "run_finished" },
    { signal: "SIGTERM", exitCode: 1, status: "interrupted", last: "interrupted" },
    { signal: "SIGHUP", exitCode: 1, status: "interrupted", last: "interrupted" },
  ] as const)("$signal leaves a working run $status, and no process", async ({ signal, exitCode, status, last }) => {
    const world = createWorld({ script: SLOW });
    const run = world.start("run", "Write a note", "--json");
    await world.agent.reached("go");

    await run.stop(signal);

    expect(run).toMatchObject({ exitCode, stderr: "" });
    expect(run.envelopes.at(-1)!.event.type).toBe(last);
    expect(world.log().state.status).toBe(status);
    expect(world.processes()).toEqual([]);
  });

  test.each(["SIGINT", "SIGTERM"] as const)("%s leaves a run at the gate waiting", async (signal) => {
    const world = createWorld();
    const run = world.start("run", "Write a note");
    await run.printed("vibe approve 1a");

    expect((await run.stop(signal)).exitCode).toBe(3);
    expect(world.log().state.status).toBe("waiting");
  });

  test("a reader that goes away interrupts the run, and stderr says so", async () => {
    const world = createWorld({ script: { turns: [[{ wait: "closed" }, { say: "More.\n" }, { wait: "never" }]] } });
    const script = 'node "$0" run "Write a note" | (head -n 1; exec <&-; echo closed)';
    const pipeline = world.spawn("sh", ["-c", script, BUILT_CLI]);
    await pipeline.printed("closed");

    world.agent.signal("closed");

    expect(await pipeline.ended).toMatchObject({ stdout: "1a: Write a note\nclosed\n" });
    expect(pipeline.stderr).toBe("vibe: The output was closed, so 1a stops here. Next: vibe show 1a\n");
    expect(world.log().state.status).toBe("interrupted");
    expect(world.processes()).toEqual([]);
  });
});
