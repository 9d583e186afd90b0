import { describe, expect, test } from "vitest";
import type { Overrides } from "../../engine/contract/operations.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import type { Step } from "../support/scripted-agent.ts";
import { createWorld } from "../support/world.ts";

const write: Step = { write: "a.txt", text: "a\n" };

/** Runs one turn of a scripted agent. Under a built-in id, it has that agent's entry. */
async function start(id: string, steps: Step[], overrides: Overrides = {}, entry = {}) {
  const world = createWorld();
  const agent = world.addAgent(id, { modes: ["default"], turns: [steps] }, entry);
  const host = await world.host();
  await host.call("create", { prompt: "Work", agent: id, ...overrides });
  const log = world.log();
  const stopped = () => expect.poll(() => log.state.status).toMatch(/waiting|paused|failed|done/);
  return { world, agent, host, log, stopped, notices: () => log.all("notice").map(({ message }) => message) };
}

function chunk(text: string, fields: object = {}): { update: object } {
  return { update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text }, ...fields } };
}

function notification(method: string, params: object): Step {
  return { stdout: JSON.stringify({ jsonrpc: "2.0", method, params }) };
}

describe("the reply", () => {
  test("has no notice and no subagent's words in it, and a paragraph for each message", async () => {
    const steps = [
      chunk("SUBAGENT", { _meta: { parentToolCallId: "1" } }),
      chunk("First ", { messageId: "1" }),
      chunk("part.", { messageId: "1" }),
      { update: { sessionUpdate: "notice", severity: "warning", title: "Modes are changing" } },
      chunk("Second part.", { messageId: "2" }),
    ];
    const { agent, log, stopped, notices } = await start("odd", steps, { workflow: "plan" });
    await stopped();

    expect(log.state.documents.plan?.text).toBe("First part.\n\nSecond part.");
    expect(log.all("agent_thought")).toMatchObject([{ text: "SUBAGENT" }]);
    expect(notices()).toEqual(["odd says: Modes are changing"]);
    expect(agent.received("initialize")).toMatchObject([{ clientCapabilities: { session: { notices: {} } } }]);
  });

  test("has nothing of another session's", async () => {
    const cost = { sessionUpdate: "usage_update", cost: { amount: 9, currency: "USD" } };
    const others = [chunk("Theirs."), { update: cost }].map((step) => ({ ...step, session: "other" }));
    const { log, stopped } = await start("odd", [...others, { say: "Mine." }]);
    await stopped();

    expect(log.text).toBe("Mine.");
    expect(log.state.usage.cost).toBeNull();
  });
});

describe("tokens", () => {
  const used = (inputTokens: number) => ({ inputTokens, outputTokens: 0, totalTokens: inputTokens });

  test("of subagents count against the budget", async () => {
    const _meta = { quota: { model_usage: [{ token_count: used(300) }, { token_count: used(200) }] } };
    const steps = [write, { respond: { usage: used(100), _meta } }];
    const { log, stopped } = await start("claude", steps, { budget: { tokens: 400 } });
    await stopped();

    expect(log.state).toMatchObject({ reason_code: "budget", usage: { total_tokens: 500 } });
  });

  test("of a turn that fails are counted once", async () => {
    const modelUsage = { large: { inputTokens: 300, outputTokens: 20, cacheReadInputTokens: 1000 } };
    const steps = [
      notification("_claude/sdkMessage", { message: { modelUsage } }),
      { error: { code: 1, message: "No" } },
    ];
    const { log, stopped } = await start("claude", steps);
    await stopped();

    expect(log.state.usage).toMatchObject({ input_tokens: 300, output_tokens: 20, total_tokens: 1320 });
  });

  test("count against the budget when the agent gives no total", async () => {
    const steps = [write, { respond: { usage: { inputTokens: 400, outputTokens: 100 } } }];
    const { log, stopped } = await start("odd", steps, { budget: { tokens: 400 } });
    await stopped();

    expect(log.state.reason_code).toBe("budget");
  });

  test("that an agent which took over doesn't report are said to escape the budget", async () => {
    const steps = [write, { usage: { input: 1 } }, { stop: "max_tokens" }];
    const { host, log, stopped, notices } = await start("odd", steps, { budget: { tokens: 400 } });
    await stopped();

    await host.call("resume", { run: "1a", agent: "scripted" });
    await log.gate();

    expect(notices()).toEqual([expect.stringContaining("scripted reports no tokens")]);
  });
});

describe("a silent turn", () => {
  const entry = { acp: { silence_ms: 200 } };

  test.for<[string, Step[], RegExp]>([
    ["with no call open", [], /silent for 0\.2s\. It may be waiting/],
    [
      "in a long command",
      [{ tool: "make all", input: { job: 1 }, open: true }],
      /silent for 1\.0s, in a call.*make all/,
    ],
  ])("%s is said to be so, and goes on", async ([, before, wording]) => {
    const { agent, log, notices } = await start("odd", [...before, { wait: "limit" }, write], {}, entry);

    await expect.poll(notices, { timeout: 10_000 }).toContainEqual(expect.stringMatching(wording));
    expect(describeStatus(log.state)).toBe("Build, agent silent");
    agent.signal("limit");
    await log.gate();

    expect(notices().at(-1)).toContain("odd is back");
    expect(log.state.silent).toBe(false);
  });
});

describe("what an agent can't do", () => {
  test("is said when its run is made, once, and in the list of agents", async () => {
    const world = createWorld();
    world.addAgent("pi", { turns: [[write, { say: "Done." }]] });

    const { stdout } = await world.vibe("run", "Work", "--agent", "pi", "--gates", "none", "--max-tokens", "9");

    const said = [/Pi never asks/, /Pi can't report an error.*no merge gate/, /Pi reports no tokens/];
    const log = world.log();
    expect(log.all("notice")).toMatchObject(said.map((pattern) => ({ message: expect.stringMatching(pattern) })));
    expect(log.types.lastIndexOf("notice")).toBeLessThan(log.types.indexOf("run_started"));
    expect(stdout).toContain("Pi never asks");
    expect(log.state.outcome).toBe("merged");
    expect((await world.vibe("agents")).stdout).toMatch(/Pi never asks.*GitHub Copilot can't report an error/s);
  });

  test("is said before the first prompt of an agent that takes over, if it bears on the run", async () => {
    const { world, host, log, stopped, notices } = await start("odd", [{ crash: 1 }], { permissions: "all" });
    world.addAgent("pi", { turns: [[write, { say: "Done." }]] });
    await stopped();

    await host.call("resume", { run: "1a", agent: "pi" });
    await log.gate();

    expect(notices()).toEqual([expect.stringContaining("Pi can't report an error")]);
    expect(log.types.indexOf("notice")).toBeLessThan(log.types.lastIndexOf("turn_started"));
  });

  test.for<[string, Step[], string]>([
    ["pi", [], "turn_incomplete"],
    ["copilot", [{ say: "Error: 400 Bad request" }], "turn_incomplete"],
    ["copilot", [{ say: "Error: 429 Too many requests" }], "rate_limit"],
    ["copilot", [{ say: "Info: It failed. Retrying..." }, { say: "Error: Authentication failed" }], "sign_in"],
  ])("%s, ending its turn with %j, merges nothing", async ([id, ending, reason_code]) => {
    const { world, log, stopped } = await start(id, [{ say: "First, a file." }, write, ...ending], { gates: [] });
    await stopped();

    expect(log.state).toMatchObject({ status: "paused", reason_code, queue: [{ text: "Work" }] });
    expect(world.landings()).toEqual([]);
  });
});

test("pi's command output is traced", async () => {
  const call = { toolCallId: "1", title: "ls", kind: "execute" };
  const updates = [
    { sessionUpdate: "tool_call", ...call, status: "in_progress", _meta: { terminal_output: { data: "one\n" } } },
    { sessionUpdate: "tool_call_update", ...call, status: "completed", _meta: { terminal_output: { data: "two\n" } } },
  ];
  const steps = updates.map((update) => ({ update }));
  const { log } = await start("pi", steps);

  expect(await log.event("tool_returned")).toMatchObject({ preview: "one\ntwo\n" });
});

test("an error that quotes the worktree is no rate limit", async () => {
  const error = { code: -32603, message: "Cannot read /data/worktrees/1a-add-rate-limiting/a.txt" };
  const { log } = await start("odd", [{ error }]);

  expect(await log.event("paused")).toMatchObject({ code: "turn_incomplete" });
});
