import { describe, expect, test } from "vitest";
import { BUILT_CLI } from "../support/paths.ts";
import { createWorld } from "../support/world.ts";

describe("vibe list and show", () => {
  test("an empty project lists nothing, and gets no files", async () => {
    const world = createWorld();

    expect((await world.vibe("list")).stdout).toContain("No runs yet");
    expect((await world.vibe("list", "--json")).json).toEqual([]);
    expect(world.project.has(".vibe")).toBe(false);
  });

  test("they give each run's state, as text and as run objects", async () => {
    const world = createWorld({ config: { checks: ["true"] } });
    await world.user.run({ prompt: "Write a note" });
    await world.user.draft({ prompt: "Later work" });

    expect((await world.vibe("list")).stdout.split("\n").map((line) => line.split(/ {2,}/))).toEqual([
      ["RUN", "STATUS", "AGENT", "CHANGES", "TITLE"],
      ["1a", "waiting", "Ready to merge", "scripted", "+1 -0", "Write a note"],
      ["2a", "draft", "scripted", "Later work"],
      [""],
    ]);
    const listed = (await world.vibe("list", "--json")).json;
    expect(listed).toEqual(["1a", "2a"].map((id) => ({ ...world.log(id).state, log_bytes: expect.any(Number) })));
    expect((await world.vibe("show", "1", "--json")).json).toMatchObject({ id: "1a", approvals: [{ kind: "merge" }] });
    expect((await world.vibe("show", "1a")).stdout).toMatch(/Write a note[^✓]*1a\.txt\n +✓ true[^✓]*vibe approve 1a/);
  });

  test("they work from a subfolder, from a run's worktree, and with -C on either side of the command", async () => {
    const world = createWorld({ files: { "src/deep/file.txt": "x" } });
    await world.user.run({ prompt: "Write a note" });
    const from = (cwd: string, ...args: string[]) => world.spawn("node", [BUILT_CLI, ...args, "--json"], { cwd }).ended;

    for (const listed of [
      await from(world.project.file("src/deep"), "list"),
      await from(world.worktree().path, "list"),
      await from(world.home.path, "-C", "../project", "list"),
      await from(world.home.path, "list", "-C", world.project.file("src")),
    ]) {
      expect(listed.json).toMatchObject([{ id: "1a" }]);
    }
  });

  test("a run that can't be opened is named, and the others are listed", async () => {
    const world = createWorld();
    await world.user.draft({ prompt: "First" });
    await world.user.draft({ prompt: "Second" });
    world.project.write({ [world.log().file("events.jsonl")]: "junk\n", [world.log().file("run.json")]: "junk" });

    const listed = await world.vibe("list", "--json");

    expect(listed).toMatchObject({ exitCode: 0, json: [{ id: "2a" }], stderr: expect.stringContaining("1a") });
  });
});

describe("vibe events", () => {
  test("prints the log, or the part after a seq", async () => {
    const world = createWorld();
    await world.user.run({ prompt: "Write a note" });
    const { envelopes } = world.log();

    expect((await world.vibe("events", "1a")).envelopes).toEqual(envelopes);
    expect((await world.vibe("events", "1a", "--after", "3")).envelopes).toEqual(envelopes.slice(3));
    expect(await world.vibe("events", "1a", "--after", "9999")).toMatchObject({ exitCode: 0, stdout: "" });
  });

  test("--follow goes from a draft through the gate to the end", async () => {
    const world = createWorld();
    await world.user.draft({ prompt: "Write a note" });
    const following = world.start("events", "1a", "--follow");
    await following.printed("run_created");

    await world.vibe("start", "1a", "--no-wait");
    await world.vibe("approve", "1a");

    expect((await following.ended).exitCode).toBe(0);
    expect(following.envelopes).toEqual(world.log().envelopes);
  });

  test("Ctrl-C ends --follow, and leaves the run alone", async () => {
    const world = createWorld({ script: { turns: [[{ say: "Working." }, { wait: "never" }]] } });
    world.start("run", "Write a note");
    await world.agent.reached("never");
    const following = world.start("events", "1a", "--follow");
    await following.printed("Working.");

    expect((await following.stop("SIGINT")).exitCode).toBe(130);
    expect(world.log().state.status).toBe("running");
  });
});

describe("vibe diff", () => {
  test("is a patch that git apply takes, binary and non-UTF-8 files included", async () => {
    const shell = "printf '\\0\\1' > data.bin; printf 'caf\\351\\r\\n' > latin.txt; rm README.md";
    const world = createWorld({ script: { turns: [[{ shell }]] } });
    await world.user.run({ prompt: "Change files" });

    const applied = await world.spawn("sh", ["-c", 'node "$0" diff 1a | git apply --index', BUILT_CLI]).ended;

    expect(applied.exitCode).toBe(0);
    expect(world.project.git("write-tree")).toBe(world.worktree().git("rev-parse", "HEAD^{tree}"));
    expect((await world.vibe("diff", "1a", "--json")).json.files).toMatchObject([
      { path: "README.md", status: "deleted", additions: 0, deletions: 1 },
      { path: "data.bin", status: "added" },
      { path: "latin.txt", status: "added", additions: 1, deletions: 0 },
    ]);
  });

  test("--since-review leaves out what was already seen", async () => {
    const turns = [[{ write: "one.txt", text: "1\n" }], [{ write: "two.txt", text: "2\n" }]];
    const world = createWorld({ script: { turns } });
    await world.user.run({ prompt: "Write a note" });
    await world.vibe("reject", "1a", "--reason", "One more");

    expect((await world.vibe("diff", "1a", "--stat", "--since-review")).stdout).toBe("added  +1 -0  two.txt\n");
  });
});

test("vibe trace lists the calls, and prints one's complete output", async () => {
  const world = createWorld({ config: { checks: ["seq 400000"] } });
  await world.user.run({ prompt: "Write a note" });
  const { call, output_file } = await world.log().event("validation_finished");
  const output = world.project.read(output_file);

  expect((await world.vibe("trace", "1a")).stdout).toMatch(new RegExp(`^${call} +check +✓ .* seq 400000$`, "m"));
  expect((await world.vibe("trace", "1a", "--json")).json).toMatchObject([{ source: "tool" }, { call }]);
  expect(output.endsWith("\n400000\n")).toBe(true);
  expect((await world.vibe("trace", "1a", call)).stdout === output).toBe(true);
  expect((await world.vibe("trace", "1a", call, "--json")).json.output === output).toBe(true);

  const script = 'node "$0" trace 1a "$1" | head -n 1';
  const headed = await world.spawn("bash", ["-o", "pipefail", "-c", script, BUILT_CLI, call]).ended;
  expect(headed).toMatchObject({ exitCode: 0, stdout: "1\n", stderr: "" });
});

test("a call's time in the trace starts when it is allowed", async () => {
  const world = createWorld({ script: { turns: [[{ run: "touch a.txt", ask: true }]] } });
  const owner = world.start("run", "Ask", "--no-wait");
  await world.log().permission();
  await world.vibe("approve", "1a");
  await owner.ended;

  const timeOf = (type: string) => Date.parse(world.log().envelopes.find(({ event }) => event.type === type)!.at);
  expect((await world.vibe("trace", "1a", "--json")).json).toMatchObject([
    { duration_ms: timeOf("tool_returned") - timeOf("approval_resolved") },
  ]);
});

test("the built command can be run by its path, as npm link leaves it", async () => {
  expect((await createWorld().spawn(BUILT_CLI, ["list"]).ended).stdout).toContain("No runs yet");
});
