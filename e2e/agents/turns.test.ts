import { statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Script, Step } from "../support/scripted-agent.ts";
import { createWorld } from "../support/world.ts";

const write: Step = { write: "a.txt", text: "a\n" };

test("text, thinking, the plan and tool calls become events, in order", async () => {
  const plan = [{ content: "Write it", status: "in_progress" as const }];
  const steps = [{ think: "Hmm." }, { plan }, { say: "First. " }, write, { run: "echo no; exit 1" }, { say: "Last." }];
  const world = createWorld({ script: { turns: [steps] } });
  const log = world.log();

  await world.user.run({ prompt: "Work" });

  const turn = log.envelopes.slice(log.types.indexOf("turn_started") + 1, log.types.indexOf("turn_finished"));
  expect(turn.map(({ event }) => event)).toMatchObject([
    { type: "agent_thought", text: "Hmm." },
    { type: "agent_plan", entries: plan },
    { type: "agent_text", text: "First. " },
    { type: "tool_called", tool_kind: "edit", paths: ["a.txt"], changes: { additions: 1, deletions: 0 } },
    { type: "tool_returned", is_error: false },
    { type: "tool_called", tool_kind: "execute", command: "echo no; exit 1" },
    { type: "tool_returned", is_error: true, output_chars: 3 },
    { type: "agent_text", text: "Last." },
  ]);
});

test("usage adds up over turns and resumes", async () => {
  const turns = [
    [write, { usage: { input: 100, output: 10, cost: 0.25 } }],
    [{ usage: { input: 200, output: 20, cost: 0.75 } }],
  ];
  const world = createWorld({ script: { turns } });
  await world.user.run({ prompt: "Work" });
  await world.user.send("More");

  await world.user.approve();

  const usage = { input_tokens: 300, output_tokens: 30, total_tokens: 330, cost: 0.75, currency: "USD" };
  expect(world.log().all("run_finished")).toMatchObject([{ usage }]);
});

test("a gate holds no agent process", async () => {
  const world = createWorld({ script: { turns: [[write, { daemon: "sleep 600" }]] } });
  await (await world.host()).call("create", { prompt: "Work" });

  await world.log().gate();

  expect(world.processes()).toEqual([]);
});

test("a crash fails the run with the exit code and the end of stderr, and nothing restarts", async () => {
  const stderr = `${"noise\n".repeat(5000)}out of memory\n`;
  const world = createWorld({ script: { turns: [[write, { say: "Last words." }, { crash: 9, stderr }]] } });
  const log = world.log();

  expect(await world.user.run({ prompt: "Work", gates: [] })).toMatchObject({ status: "failed" });

  expect(log.state).toMatchObject({ status: "failed", reason: expect.stringMatching(/code 9.*out of memory/s) });
  expect(log.text).toBe("Last words.");
  expect(world.agent.received("start")).toHaveLength(1);
  expect(await world.user.resume()).toMatchObject({ status: "done" });
  expect(world.project.read("a.txt")).toBe("a\n");
});

describe("a turn that didn't finish never lands", () => {
  test.for<[string, Step, object]>([
    ["an unknown reason", { stop: "solar_flare" }, { status: "paused", reason_code: "turn_incomplete" }],
    ["the token limit", { stop: "max_tokens" }, { status: "paused", reason_code: "turn_incomplete" }],
    ["a refusal", { stop: "refusal" }, { status: "paused", reason_code: "turn_incomplete" }],
    ["a cancel that nobody sent", { stop: "cancelled" }, { status: "paused", reason_code: "turn_incomplete" }],
    [
      "a rate limit",
      { error: { code: -32603, message: "API Error: 429 rate limit exceeded" } },
      { status: "paused", reason_code: "rate_limit" },
    ],
    [
      "any other error",
      { error: { code: -32603, message: "The model is on fire" } },
      { reason: expect.stringContaining("The model is on fire") },
    ],
  ])("when it ends with %s", async ([, ending, state]) => {
    const world = createWorld({ script: { turns: [[write, ending]] } });

    expect((await world.user.run({ prompt: "Work", gates: [] })).status).toMatch(/^(paused|failed)$/);

    expect(world.log().state).toMatchObject(state);
    expect(world.landings()).toEqual([]);
  });
});

describe("an expired login pauses for sign-in, isn't shown as a reply, and keeps the prompt", () => {
  const signedOut: Step[] = [{ error: { code: -32000, message: "Authentication required" } }];

  test.for<[string, Script]>([
    ["the session opens", { before: { "session/new": signedOut } }],
    ["the prompt is sent", { turns: [signedOut] }],
  ])("when %s", async ([, script]) => {
    const world = createWorld({ script });

    expect(await world.user.run({ prompt: "Name a bird" })).toMatchObject({ status: "paused" });
    expect(world.log().state).toMatchObject({ status: "paused", reason_code: "sign_in" });
    expect(world.log().text).toBe("");

    world.agent.follow({ turns: [[write], [write]] });
    await world.user.resume();
    expect(world.agent.prompts.at(-1)).toContain("Name a bird");
    expect(world.log().state.status).toBe("waiting");
  });
});

test("output that is resent again and again stays off the log, and other runs go on", async () => {
  const output = "a line of a build's output\n".repeat(5500);
  const world = createWorld({ script: { turns: [[{ tool: "Build", output, resend: 1_000_000 }]] } });
  world.addAgent("quiet", { turns: [[write]] });
  const host = await world.host();
  await host.call("create", { prompt: "Flood" });
  await world.log().event("tool_called");

  await host.call("create", { prompt: "Work", agent: "quiet", gates: [] });
  await world.log("2a").status("done");
  await host.call("cancel", { run: "1a" });

  expect(statSync(world.log().file("events.jsonl")).size).toBeLessThan(output.length);
  expect(world.project.read((await world.log().event("tool_returned")).output_file)).toBe(output);
});

test("a flood of text is joined into few events, and none of it is lost", async () => {
  const world = createWorld({ script: { turns: [[{ say: "é🙂 ", times: 20_000 }, write]] } });

  await world.user.run({ prompt: "Talk" });

  expect(world.log().text).toBe("é🙂 ".repeat(20_000));
  expect(world.log().all("agent_text").length).toBeLessThan(2000);
});

test("a tool call that the agent leaves open is closed with its turn", async () => {
  const world = createWorld({ script: { turns: [[{ tool: "Look", input: { for: "birds" }, open: true }, write]] } });

  await world.user.run({ prompt: "Work" });

  const { call } = await world.log().event("tool_called");
  expect(world.log().all("tool_returned", { call })).toMatchObject([{ abandoned: true }]);
});

test("what isn't ACP, or is newer ACP, is passed over without a word", async () => {
  const noise: Step[] = [
    { stdout: "Update available: 2.0" },
    { stdout: JSON.stringify({ jsonrpc: "2.0", method: "_vendor/status", params: {} }) },
    { stdout: JSON.stringify({ jsonrpc: "2.0", id: "x", method: "fs/write_text_file", params: {} }) },
    { update: { sessionUpdate: "invented_later" } },
  ];
  const world = createWorld({ script: { turns: [[...noise, { say: "Still here." }, write]] } });

  expect(await world.vibe("run", "Work", "--gates", "none", "--json")).toMatchObject({ exitCode: 0, stderr: "" });
  expect(world.log().text).toBe("Still here.");
});

test("a malformed update doesn't end the turn", async () => {
  const world = createWorld({ script: { turns: [[{ update: { sessionUpdate: "tool_call" } }, write]] } });

  expect(await world.user.run({ prompt: "Work", gates: [] })).toMatchObject({ status: "done" });
  expect(world.log().all("tool_called")).toMatchObject([{ paths: ["a.txt"] }]);
});
