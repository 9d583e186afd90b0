import { readdirSync, rmSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { planTerminalLaunch } from "../../engine/agents/launch.ts";
import { limitationsOf } from "../../engine/agents/limitations.ts";
import { findAgent } from "../../engine/agents/registry.ts";
import { ELECTRON, whyNoDesktop } from "../support/desktop.ts";
import { TOKENS } from "../support/model/provider.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { DUMMY_KEY, REAL_AGENTS, addRealAgent, whyNoRealAgent, type RealAgentId } from "../support/real-agents.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";

// A start of an agent costs seconds, so one test shows all that it can with each, and makes up to four.
vi.setConfig({ testTimeout: 300_000 });

for (const id of Object.keys(REAL_AGENTS) as RealAgentId[]) {
  const agent = REAL_AGENTS[id];
  const lacks = (code: string) =>
    limitationsOf(findAgent("no-data", id)).some((limitation) => limitation.code === code);
  const asks = !lacks("never_asks");

  async function setUp() {
    const world = createWorld();
    return { world, model: await addRealAgent(world, id), log: world.log() };
  }

  suite(`the real ${id}, installed by Vibe and given a profile`, whyNoRealAgent(id), () => {
    test("works, resumes with its memory, is continued by its own CLI, is briefed, and lands", async () => {
      const { world, model, log } = await setUp();
      const login = () => Object.keys(agent.login).map((file) => world.home.read(file));
      const ownLogin = login();

      // It streams text, asks permission, and has its command traced.
      const command = `node -p "require('./answer.cjs') * 7 + process.env.VIBE_PROFILE"`;
      model.follow([
        () => ({
          text: "I will write the file. ",
          tool: agent.write(world.worktree().file("answer.cjs"), "module.exports = 6006;\n"),
        }),
        { tool: agent.shell(command) },
        { text: `It works with ${DUMMY_KEY} today. The bird is a KESTREL.` },
      ]);
      const owner = world.start("run", "Add the answer", "--check", "node answer.cjs", "--no-wait");
      if (asks) {
        expect((await log.permission()).command).toContain("./answer.cjs");
        expect(log.text).toContain("I will write the file.");
        await world.vibe("approve", "1a");
      }
      await owner.ended;
      const { call } = log.all("tool_returned").at(-1)!;
      expect(log.text).toContain("It works with [hidden] today.");
      expect((await world.vibe("trace", "1a", call!)).stdout).toContain("42042test");
      expect(log.state.usage.input_tokens).toBe(lacks("no_tokens") ? null : 3 * TOKENS.input);
      expect(model.requests[0]!.model).toBe(agent.model);
      expect(login()).toEqual(ownLogin);

      // A new process has its memory, and still asks.
      model.follow([{ tool: agent.shell("node -p 1 | tee bird.txt") }, { text: "Written." }]);
      const sender = world.start("send", "1a", "Write it down");
      if (asks) await log.permission(2).then(() => world.vibe("approve", "1a"));
      await sender.ended;
      expect(model.requests.at(-1)!.conversation).toContain("KESTREL");
      expect(log.text.match(/KESTREL/g)).toHaveLength(1);

      // Its own CLI continues the conversation, with the same profile.
      model.follow([{ text: "Hello from the profile." }]);
      const { env, data } = world;
      const entry = findAgent(data.path, id);
      const request = { env, cwd: world.worktree().path, profile: "test" };
      const plan = await planTerminalLaunch(entry, { env, dataDir: data.path, programs: "" }, request);
      const resumeArgs = entry.terminal!.resume_args!.map((arg) => arg.replace("${session}", log.state.session!.id));
      const cli = await world.spawn(plan.command, [...plan.args, ...agent.headless(resumeArgs, "Go on")], plan).ended;
      expect(cli).toMatchObject({ stdout: expect.stringContaining("Hello from the profile.") });
      expect(model.requests.at(-1)!.conversation).toContain("KESTREL");
      expect(plan.args.join(" ")).not.toContain(DUMMY_KEY);

      // Once its id is stale, it is briefed.
      const stores = readdirSync(world.home.path).filter((name) => name !== ".gitconfig");
      for (const path of [...stores.map((name) => world.home.file(name)), world.data.file("homes")]) {
        rmSync(path, { recursive: true, force: true });
      }
      world.home.write(agent.login);
      await world.vibe("send", "1a", "Name another");
      expect(log.all("agent_started").map(({ memory }) => memory)).toEqual(["fresh", "resumed", "briefed"]);
      expect(log.all("session_lost")).toHaveLength(1);
      expect(model.requests.at(-1)!.conversation).toMatch(/Add the answer.*KESTREL.*Name another/s);
      expect(log.state.status).toBe("waiting");

      expect((await world.vibe("approve", "1a")).exitCode).toBe(0);
      expect(log.state).toMatchObject({ outcome: "merged", agent: id, settings: { profile: "test" } });
      expect(world.project.git("show", "--format=", "--name-only", "main")).toBe("answer.cjs\nbird.txt");
      expect([...model.keys]).toEqual([DUMMY_KEY]);
      expect((await world.spawn("grep", ["-rl", DUMMY_KEY, "."]).ended).stdout).toBe("");
    });

    test("pauses for a refused key and for a model's error, and keeps the prompt", async () => {
      const { world, model, log } = await setUp();
      // OpenCode passes on the provider's words, and not its status.
      model.follow([{ status: 401, message: id === "opencode" ? "Incorrect API key provided" : undefined }]);
      await world.vibe("run", "Say hello");
      // pi says nothing of any error, so Vibe knows only that the turn failed.
      const silence = id === "pi" && "It can't report an error";
      expect(log.state).toMatchObject({
        reason_code: silence ? "turn_incomplete" : "sign_in",
        reason: expect.stringContaining(silence || 'profile "test"'),
      });

      model.follow([{ status: 400 }]);
      await world.vibe("resume", "1a");

      expect(log.state).toMatchObject({ reason_code: "turn_incomplete", queue: [{ text: "Say hello" }] });
      expect(log.state.reason).toContain(silence || "Scripted error");
      // These two say each error as a reply, with nothing to mark it.
      if (id !== "claude" && id !== "copilot") expect(log.text).toBe("");
    });

    // With no login, OpenCode has free models of its own.
    if (id !== "opencode") {
      test("pauses for sign-in with no profile and no login", async () => {
        const { world, log } = await setUp();
        for (const file of Object.keys(agent.login)) rmSync(world.home.file(file));
        // Offline, Copilot takes no login at all. The world's network still holds nothing but the model.
        delete world.env.COPILOT_OFFLINE;

        await world.vibe("run", "Say hello", "--profile", "direct");

        expect(log.state).toMatchObject({ reason_code: "sign_in", queue: [{ text: "Say hello" }] });
        expect(log.state.remedy).toEqual({ action: "sign_in", target: id });
        expect((await world.vibe("show", "1a")).stdout).toContain(`vibe launch ${id} --sign-in`);
      });
    }
  });

  suite(`the real ${id} on the desktop app's own Node`, whyNoRealAgent(id) ?? whyNoDesktop(), () => {
    test("takes a turn without Electron's variable, and is cancelled in the next with no process left", async () => {
      const { world, model, log } = await setUp();
      rmSync(world.bin.file("node"));
      const shell = (command: string) => ({ tool: agent.shell(command, true) });
      model.follow([shell("printenv > env.txt"), { text: "Done." }, shell("tail -f env.txt")]);
      const vibe = (...args: string[]) =>
        world.spawn(ELECTRON, [BUILT_CLI, ...args], { env: { ELECTRON_RUN_AS_NODE: "1" } });
      const owner = vibe("run", "Never finish", "--permissions", "all", "--check", "false");
      expect(await log.event("turn_finished")).toMatchObject({ complete: true });
      await expect.poll(() => world.processes().some(({ command }) => command.startsWith("tail -f"))).toBe(true);
      expect(world.worktree().read("env.txt")).toContain("VIBE_RUN=1a");
      expect(world.worktree().read("env.txt")).not.toContain("ELECTRON_RUN_AS_NODE");

      await vibe("cancel", "1a").ended;

      expect((await owner.ended).exitCode).toBe(130);
      expect(world.processes()).toEqual([]);
    });
  });
}
