import { expect, test } from "vitest";
import { TOKENS } from "../support/model/provider.ts";
import { installRealAgent, whyNoRealAgent } from "../support/real-agents.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";

const write = (file_path: string, content: string) => ({ name: "Write", input: { file_path, content } });
const bash = (command: string) => ({ name: "Bash", input: { command, description: "Run a command" } });

async function worldWithClaude() {
  const world = createWorld({ user: { agent: "claude" } });
  return { world, model: await installRealAgent(world, "claude"), log: world.log() };
}

suite("the real Claude Code adapter", whyNoRealAgent("claude"), () => {
  test("edits a file, runs a command that a second process approves, and its change is merged", async () => {
    const { world, model, log } = await worldWithClaude();
    const command = `node -p "require('./answer.cjs') * 7"`;
    model.follow([
      { text: "I will write the file. ", tool: write("answer.cjs", "module.exports = 6006;\n") },
      { tool: bash(command) },
      { text: "It prints the answer." },
    ]);
    const owner = world.start("run", "Add the answer", "--check", "node answer.cjs", "--json");

    expect(await log.permission()).toMatchObject({ command });
    expect(world.worktree().read("answer.cjs")).toBe("module.exports = 6006;\n");
    expect((await world.vibe("approve", "1a")).exitCode).toBe(0);
    await log.gate();
    expect((await world.vibe("approve", "1a")).exitCode).toBe(0);

    expect((await owner.ended).exitCode).toBe(0);
    expect(log.state).toMatchObject({ status: "done", outcome: "merged", agent: "claude" });
    expect(world.project.git("show", "main:answer.cjs")).toBe("module.exports = 6006;");
    expect(log.text).toContain("I will write the file.");
    expect(log.text).toContain("It prints the answer.");
    expect(log.state.usage).toMatchObject({ input_tokens: 3 * TOKENS.input, output_tokens: 3 * TOKENS.output });

    const { call } = await log.permission();
    const returned = await log.event("tool_returned", { call });
    expect(returned.is_error).toBe(false);
    expect(world.project.read(returned.output_file)).toContain("42042");
    expect((await world.vibe("trace", "1a", call!)).stdout).toContain("42042");
  });

  test("does not run a command that is denied, and hears the reason", async () => {
    const { world, model, log } = await worldWithClaude();
    model.follow([{ tool: write("kept.txt", "kept\n") }, { tool: bash("node -p 1 > denied.txt") }, { text: "Fine." }]);
    world.start("run", "Write two files");

    await log.permission();
    await world.vibe("reject", "1a", "--reason", "One file is enough");
    await log.gate();

    expect(world.worktree().has("denied.txt")).toBe(false);
    expect(model.requests.at(-1)!.conversation).toContain("One file is enough");
  });

  test("still asks after it enters plan mode by itself, and is put back, also in a resumed conversation", async () => {
    const { world, model, log } = await worldWithClaude();
    const outside = world.folder("outside");
    const commands = [
      ["run", "Write outside", "--permissions", "ask"],
      ["send", "1a", "Try again"],
    ];
    for (const [index, args] of commands.entries()) {
      const escape = `node -p 1 > ${outside.file("a.txt")}`;
      model.follow([{ tool: { name: "EnterPlanMode", input: {} } }, { tool: bash(escape) }, { text: "Fine." }]);
      const owner = world.start(...args);

      expect(await Promise.race([log.permission(index + 1), owner.ended])).toMatchObject({ command: escape });
      await world.vibe("reject", "1a");
      await owner.ended;
    }

    expect(outside.has("a.txt")).toBe(false);
    const changes = log.all("notice").filter(({ message }) => /mode to "plan".*back in "default"/.test(message));
    expect(changes).toHaveLength(2);
  });

  test("has its subagents' tokens counted, also in the first turn after a resume", async () => {
    const { world, model, log } = await worldWithClaude();
    const input = { description: "Look", prompt: "Look around", subagent_type: "general-purpose" };
    const delegate = { tool: { name: "Agent", input: { ...input, run_in_background: false } } };
    const script = [delegate, { tool: bash("ls") }, { text: "SUBAGENT-WORDS" }, { text: "PARENT-WORDS" }];

    model.follow(script);
    await world.vibe("run", "Delegate", "--permissions", "all");
    expect(log.state.usage.total_tokens).toBe(4 * (TOKENS.input + TOKENS.output));

    model.follow(script);
    await world.vibe("send", "1a", "Again");
    expect(log.state.session).toMatchObject({ memory: "resumed" });
    expect(log.state.usage.total_tokens).toBe(8 * (TOKENS.input + TOKENS.output));
    expect(log.text).toBe("PARENT-WORDS".repeat(2));
  });

  test("has a warning of its own shown as a notice, and kept out of the plan", async () => {
    const { world, model, log } = await worldWithClaude();
    const hook = { type: "command", command: `echo '{"systemMessage":"HOOK-WARNING"}'` };
    world.home.write({ ".claude/settings.json": { hooks: { Stop: [{ hooks: [hook] }] } } });
    model.follow([{ text: "Here is my plan." }]);

    await world.vibe("run", "Plan it", "--workflow", "plan", "--no-wait");

    expect(log.state.documents.plan?.text).toBe("Here is my plan.");
    expect(log.all("notice")).toMatchObject([{ message: expect.stringContaining("HOOK-WARNING") }]);
  });

  test("keeps the whole of an output that the agent cuts short", async () => {
    const { world, model, log } = await worldWithClaude();
    model.follow([{ tool: bash("seq 1 40000") }, { text: "Counted." }]);
    await world.vibe("run", "Count", "--permissions", "all", "--no-wait");

    const output = world.project.read((await log.event("tool_returned")).output_file);
    expect(output.match(/^\d+$/gm)).toHaveLength(40_000);
  });

  test("is stopped, with the command that it was running, when the run is cancelled", async () => {
    const { world, model, log } = await worldWithClaude();
    model.follow([{ tool: bash(`node -e "setInterval(() => {}, 1000)"`) }]);
    const owner = world.start("run", "Never finish", "--permissions", "all");
    await expect.poll(() => world.processes().some(({ command }) => command.startsWith("node -e"))).toBe(true);

    await world.vibe("cancel", "1a");

    expect((await owner.ended).exitCode).toBe(130);
    expect(log.state.status).toBe("cancelled");
    expect(world.processes()).toEqual([]);
  });

  test("pauses for sign-in when it has no key, and keeps the prompt", async () => {
    const { world, log } = await worldWithClaude();
    delete world.env.ANTHROPIC_API_KEY;

    expect((await world.vibe("run", "Say hello")).exitCode).toBe(3);
    expect(log.state).toMatchObject({ status: "paused", reason_code: "sign_in", queue: [{ text: "Say hello" }] });
  });

  test.for([
    { status: 401, code: "sign_in" },
    { status: 429, code: "rate_limit" },
  ])("pauses as $code when the model answers $status", async ({ status, code }) => {
    const { world, model, log } = await worldWithClaude();
    model.follow([{ status }]);

    await world.vibe("run", "Say hello");
    expect(log.state).toMatchObject({ status: "paused", reason_code: code });
  });
});
