import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { signalProcess } from "../../engine/system/identity.ts";
import type { Script } from "../support/scripted-agent.ts";
import { until } from "../support/until.ts";
import { createWorld } from "../support/world.ts";

const MID_TURN: Script = {
  turns: [[{ say: "Starting." }, { write: "hosted.txt", text: "hosted\n" }, { wait: "never" }]],
};

/** The agent's own CLI notes how it was started, edits a file, and stays until the test lets it go. */
const OWN_CLI = `#!/bin/sh
echo terminal > terminal.txt
{ pwd; echo "$*"; echo "$VIBE_RUN $VIBE_PROFILE $TERM"; echo $PPID; } > "$HOME/note" && mv "$HOME/note" "$HOME/started"
while [ ! -f "$HOME/exit" ]; do sleep 0.05; done
`;

function terminalWorld(script: Script = MID_TURN) {
  const world = createWorld({ user: { agent: "mine" }, config: { checks: ["test -f terminal.txt"] } });
  const terminal = { command: "own-cli", args: ["--own"], resume_args: ["--resume", "${session}"] };
  const agent = world.addAgent("mine", script, { terminal, sign_in: { args: ["login"] } });
  world.bin.write({ "own-cli": OWN_CLI, "my-terminal": '#!/bin/sh\n[ "$1" = -e ] && shift && TERM=inner exec "$@"\n' });
  Object.assign(world.env, { TERMINAL: "my-terminal", TERM: "outer" });
  async function started() {
    await until(
      () => world.home.has("started"),
      () => "the agent's own CLI",
    );
    const [cwd, args, env, launcher] = world.home.read("started").trim().split("\n");
    return { cwd, args, env, launcher: Number(launcher) };
  }
  async function handOver() {
    const owner = world.start("run", "Task");
    await agent.reached("never");
    expect((await world.vibe("launch", "--run", "1")).exitCode).toBe(0);
    expect((await owner.ended).exitCode).toBe(3);
    return started();
  }
  return { world, agent, started, handOver, exit: () => world.home.write({ exit: "" }) };
}

test("a run goes to the terminal with its conversation, and comes back to its checks when the CLI exits", async () => {
  const { world, agent, handOver, exit } = terminalWorld();
  const cli = await handOver();
  const { session, status, reason_code } = world.log().state;
  expect([status, reason_code]).toEqual(["paused", "in_terminal"]);
  expect(cli).toMatchObject({
    cwd: world.worktree().path,
    args: `--own --resume ${session!.id}`,
    env: "1a direct inner",
  });
  expect(world.processes().filter(({ command }) => command.includes("scripted-agent"))).toEqual([]);
  expect((await world.vibe("launch", "--run", "1")).stderr).toContain("already open in a terminal");

  exit();
  await world.log().gate();
  expect(world.log().all("committed", { cause: "terminal" })).toMatchObject([{ files: ["terminal.txt"] }]);
  expect(agent.prompts).toHaveLength(1);
  await world.vibe("approve", "1");
  await world.log().status("done");
  expect([world.project.read("hosted.txt"), world.project.read("terminal.txt")]).toEqual(["hosted\n", "terminal\n"]);
  expect(readdirSync(world.data.file("launches"))).toEqual([]);
});

test.for([
  ["resume", "waiting"],
  ["cancel", "cancelled"],
  ["discard", "done"],
])("%s stops the terminal's agent first, and keeps its edits", async ([command, status]) => {
  const { world, handOver } = terminalWorld();
  await handOver();
  await world.vibe(command, "1");
  expect(world.processes().filter((process) => process.command.includes("own-cli"))).toEqual([]);
  await expect.poll(() => world.processes()).toEqual([]);
  expect(world.log().state.status).toBe(status);
  expect(world.project.git("show", `${world.log().state.head}:terminal.txt`)).toBe("terminal");
});

test("closing the terminal's window counts as exiting", async () => {
  const { world, handOver } = terminalWorld();
  signalProcess((await handOver()).launcher, "SIGHUP");
  expect((await world.log().gate()).changes?.files).toBe(2);
});

test("if the launcher is killed, a subscriber sees the run interrupted, and no agent is left", async () => {
  const { world, handOver } = terminalWorld();
  const { launcher } = await handOver();
  const seam = await world.host();
  const feed = seam.feed(new AbortController().signal)[Symbol.asyncIterator]();
  expect((await feed.next()).value.runs[0].status).toBe("paused");
  signalProcess(launcher, "SIGKILL");
  await expect.poll(async () => (await feed.next()).value.runs[0]?.status).toBe("interrupted");
  await feed.return?.();
  expect([world.processes(), world.log().state.changes.files]).toEqual([[], 2]);
});

test("--here uses this terminal, and carries the run on in it", async () => {
  const { world, exit } = terminalWorld({ turns: [[{ say: "A question?" }]] });
  await world.vibe("run", "Task");
  exit();
  const { exitCode, stdout } = await world.vibe("launch", "--run", "1", "--here");
  expect([exitCode, world.log().state.status]).toEqual([3, "waiting"]);
  expect(stdout).toContain("Check: test -f terminal.txt");
});

test("a launch in the project applies a profile, whose key shows nowhere and stays on no disk", async () => {
  const { world, started, exit } = terminalWorld();
  const key = "dummy-key-0123456789";
  world.env.MY_KEY = key;
  world.bin.write({ claude: `${OWN_CLI}echo "$ANTHROPIC_API_KEY" > "$HOME/key"\n` });
  await (await world.host()).call("saveProfile", { name: "work", key: { source: "env", name: "MY_KEY" } });
  const dry = await world.vibe("launch", "claude", "--profile", "work", "--dry-run");
  expect(dry.stdout).toContain("ANTHROPIC_API_KEY=[hidden]");
  expect(world.home.has("started")).toBe(false);

  const { stdout } = await world.vibe("launch", "claude", "--profile", "work", "--json");
  expect(await started()).toMatchObject({ cwd: world.project.path, env: " work inner" });
  expect(dry.stdout + stdout).not.toContain(key);
  expect((await world.spawn("grep", ["-r", key, world.data.path]).ended).exitCode).toBe(1);
  exit();
  await expect.poll(() => world.home.has("key") && world.home.read("key")).toBe(`${key}\n`);
});

test("a run that waits for sign-in resumes, with its prompt, after the agent's own sign-in", async () => {
  const turns: Script["turns"] = [
    [{ error: { code: -32000, message: "Authentication required" } }],
    [{ say: "In." }, { write: "a.txt", text: "a" }],
  ];
  const { world, agent, started, exit } = terminalWorld({ turns });
  const paused = await world.vibe("run", "The task", "--check", "true");
  expect(paused.stdout).toContain("vibe launch --run 1a --sign-in");
  await world.vibe("launch", "--run", "1", "--sign-in");
  expect((await started()).args).toBe("--own login");
  exit();
  await world.log().gate();
  expect(agent.prompts[1]).toContain("The task");
});

test("with no terminal to open, the hosted agent is left working", async () => {
  const { world, agent } = terminalWorld();
  world.start("run", "Task");
  await agent.reached("never");
  world.env.TERMINAL = "no-such-terminal";
  const { exitCode, stderr } = await world.vibe("launch", "--run", "1");
  expect([exitCode, world.log().state.status]).toEqual([1, "running"]);
  expect(stderr).toContain("Tried no-such-terminal");
  const dry = await world.vibe("launch", "--run", "1", "--dry-run", "--json");
  expect(dry.json).toMatchObject({
    terminal: null,
    cwd: world.worktree().path,
    warnings: [expect.stringContaining("Tried")],
  });
});

test("a terminal that fails says why, and the run doesn't claim to be in it", async () => {
  const { world } = terminalWorld({ turns: [[{ say: "A question?" }]] });
  await world.vibe("run", "Task");
  world.bin.write({ "my-terminal": "#!/bin/sh\necho cannot open display >&2\nexit 1\n" });
  expect((await world.vibe("launch", "--run", "1")).stderr).toContain("exited with code 1 (cannot open display)");
  expect((await world.vibe("show", "1", "--json")).json.status).toBe("interrupted");
});
