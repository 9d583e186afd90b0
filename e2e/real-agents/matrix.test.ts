import { readdirSync, rmSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { planTerminalLaunch } from "../../engine/agents/launch.ts";
import { findAgent } from "../../engine/agents/registry.ts";
import { ELECTRON, whyNoDesktop } from "../support/desktop.ts";
import { TOKENS } from "../support/model/provider.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { DUMMY_KEY, REAL_AGENTS, addRealAgent, whyNoRealAgent, type RealAgentId } from "../support/real-agents.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";

// One test starts a heavy agent up to three times.
vi.setConfig({ testTimeout: 300_000 });

for (const id of Object.keys(REAL_AGENTS) as RealAgentId[]) {
  const agent = REAL_AGENTS[id];

  async function setUp() {
    const world = createWorld();
    return { world, model: await addRealAgent(world, id), log: world.log() };
  }

  suite(`the real ${id}, installed by Vibe and given a profile`, whyNoRealAgent(id), () => {
    test("streams text, asks permission, has its command traced, and lands a change", async () => {
      const { world, model, log } = await setUp();
      const login = Object.keys(agent.login).map((file) => world.home.read(file));
      const command = `node -p "require('./answer.cjs') * 7 + process.env.VIBE_PROFILE"`;
      model.follow([
        () => ({
          text: "I will write the file. ",
          tool: agent.write(world.worktree().file("answer.cjs"), "module.exports = 6006;\n"),
        }),
        { tool: agent.shell(command) },
        { text: `It works with ${DUMMY_KEY} today.` },
      ]);
      const owner = world.start("run", "Add the answer", "--check", "node answer.cjs", "--json");

      const { call, command: asked } = await log.permission();
      expect(asked).toContain("./answer.cjs");
      expect(log.text).toContain("I will write the file.");
      await world.vibe("approve", "1a");
      await log.gate();
      await world.vibe("approve", "1a");

      expect((await owner.ended).exitCode).toBe(0);
      expect(log.state).toMatchObject({ outcome: "merged", agent: id, settings: { profile: "test" } });
      expect(world.project.git("show", "--format=", "--name-only", "main")).toBe("answer.cjs");
      expect(log.text).toContain("It works with [hidden] today.");
      expect((await world.vibe("trace", "1a", call!)).stdout).toContain("42042test");
      // OpenCode counts only a turn's last request, so its tokens stay unknown.
      expect(log.state.usage.input_tokens).toBe(id === "opencode" ? null : 3 * TOKENS.input);

      expect([...model.keys]).toEqual([DUMMY_KEY]);
      expect(model.requests[0]!.model).toBe(agent.model);
      expect(Object.keys(agent.login).map((file) => world.home.read(file))).toEqual(login);
      expect((await world.spawn("grep", ["-rl", DUMMY_KEY, "."]).ended).stdout).toBe("");
    });

    test("is cancelled with no process left", async () => {
      const { world, model, log } = await setUp();
      model.follow([{ tool: agent.shell(`node -e "setInterval(() => {}, 1000)"`, true) }]);
      const owner = world.start("run", "Never finish", "--permissions", "all");
      await log.event("tool_called");
      await expect.poll(() => world.processes().some(({ command }) => command.startsWith("node -e"))).toBe(true);

      await world.vibe("cancel", "1a");

      expect((await owner.ended).exitCode).toBe(130);
      expect(world.processes()).toEqual([]);
    });

    test("resumes with its memory and still asks, and is briefed once its id is stale", async () => {
      const { world, model, log } = await setUp();
      model.follow([{ text: "The bird is a KESTREL." }]);
      await world.vibe("run", "Name a bird");

      model.follow([{ tool: agent.shell("node -p 1 | tee bird.txt") }, { text: "Written." }]);
      const owner = world.start("send", "1a", "Write it down");
      await log.permission();
      await world.vibe("approve", "1a");
      await owner.ended;
      expect(model.requests.at(-1)!.conversation).toContain("KESTREL");
      expect(log.text.match(/KESTREL/g)).toHaveLength(1);

      const stores = readdirSync(world.home.path).filter((name) => name !== ".gitconfig");
      for (const path of [...stores.map((name) => world.home.file(name)), world.data.file("homes")]) {
        rmSync(path, { recursive: true, force: true });
      }
      world.home.write(agent.login);
      await world.vibe("send", "1a", "Name another");

      expect(log.all("agent_started").map(({ memory }) => memory)).toEqual(["fresh", "resumed", "briefed"]);
      expect(log.all("session_lost")).toHaveLength(1);
      expect(model.requests.at(-1)!.conversation).toMatch(/Name a bird.*KESTREL.*Name another/s);
      expect(log.state.status).toBe("waiting");
    });

    test("pauses for a refused key and for a model's error, and keeps the prompt", async () => {
      const { world, model, log } = await setUp();
      // OpenCode passes on the provider's words, and not its status.
      model.follow([{ status: 401, message: id === "opencode" ? "Incorrect API key provided" : undefined }]);
      await world.vibe("run", "Say hello");
      expect(log.state).toMatchObject({ reason_code: "sign_in", reason: expect.stringContaining('profile "test"') });

      model.follow([{ status: 400 }]);
      await world.vibe("resume", "1a");

      expect(log.state).toMatchObject({ reason_code: "turn_incomplete", queue: [{ text: "Say hello" }] });
      expect(log.state.reason).toContain("Scripted error");
      // Claude Code says each error as a reply too, with nothing to mark it.
      if (id !== "claude") expect(log.text).toBe("");
    });

    // With no login, OpenCode has free models of its own.
    if (id !== "opencode") {
      test("pauses for sign-in with no profile and no login", async () => {
        const { world, log } = await setUp();
        for (const file of Object.keys(agent.login)) rmSync(world.home.file(file));

        await world.vibe("run", "Say hello", "--profile", "direct");

        expect(log.state).toMatchObject({ reason_code: "sign_in", queue: [{ text: "Say hello" }] });
        expect(log.state.remedy).toEqual({ action: "sign_in", target: id });
        expect((await world.vibe("show", "1a")).stdout).toContain(`vibe launch ${id} --sign-in`);
      });
    }

    test("has its conversation continued by its own CLI, with the same profile", async () => {
      const { world, model, log } = await setUp();
      model.follow([{ text: "The bird is a KESTREL." }, { text: "Hello from the profile." }]);
      await world.vibe("run", "Name a bird");
      const { env, data } = world;
      const entry = findAgent(data.path, id);
      const request = { env, cwd: world.worktree().path, profile: "test" };
      const plan = await planTerminalLaunch(entry, { env, dataDir: data.path, programs: "" }, request);
      const resumeArgs = entry.terminal!.resume_args!.map((arg) => arg.replace("${session}", log.state.session!.id));

      const cli = await world.spawn(plan.command, [...plan.args, ...agent.headless(resumeArgs, "Go on")], plan).ended;

      expect(cli).toMatchObject({ stdout: expect.stringContaining("Hello from the profile.") });
      expect(model.requests.at(-1)!.conversation).toContain("KESTREL");
      expect([...model.keys]).toEqual([DUMMY_KEY]);
      expect(plan.args.join(" ")).not.toContain(DUMMY_KEY);
    });
  });

  suite(`the real ${id} on the desktop app's own Node`, whyNoRealAgent(id) ?? whyNoDesktop(), () => {
    test("works, and its commands don't inherit Electron's variable", async () => {
      const { world, model, log } = await setUp();
      rmSync(world.bin.file("node"));
      model.follow([{ tool: agent.shell("printenv > env.txt", true) }, { text: "Done." }]);

      const args = [BUILT_CLI, "run", "Show the environment", "--permissions", "all", "--no-wait"];
      await world.spawn(ELECTRON, args, { env: { ELECTRON_RUN_AS_NODE: "1" } }).ended;

      expect(log.state).toMatchObject({ status: "waiting", reason: null });
      expect(world.worktree().read("env.txt")).toContain("VIBE_RUN=1a");
      expect(world.worktree().read("env.txt")).not.toContain("ELECTRON_RUN_AS_NODE");
    });
  });
}
