import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Script } from "../../e2e/fixtures/scripted-agent/script.ts";
import { commandLines } from "../../e2e/support/processes.ts";
import type { ProcessIdentity } from "../../engine/system/identity.ts";
import type { Machine, Started } from "./machine.ts";
import { CLI, Project } from "./project.ts";

const WRITE = { write: "a.txt", text: "done\n" };
const STAY = "console.log(process.pid); setInterval(() => {}, 1000)";
const PATIENCE_MS = 5 * 60_000;

/** As Linux sees it, so that the answer doesn't rest on the code that is being tried. */
function isRunning(word: string): boolean {
  return [...commandLines().values()].some((line) => line.includes("setInterval") && line.includes(word));
}

async function until(what: string, isSo: () => boolean): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; !isSo(); await sleep(100))
    ok(Date.now() < deadline, `Waited in vain for ${what}.`);
}

/** A process that only stays. */
async function bystander(machine: Machine, env = {}): Promise<{ word: string; windowsPid: number }> {
  const word = randomUUID();
  const started = machine.node(["-e", STAY, word], machine.root, env);
  await until("a bystander", () => started.output().endsWith("\n"));
  return { word, windowsPid: Number(started.output()) };
}

/** A run in mid-turn, whose agent has left a process. Its next turn ends the work. */
async function working(machine: Machine): Promise<{ project: Project; host: Started; left: string }> {
  const script: Script = { turns: [[{ say: "Working.\n\n" }, { wait: "never" }], [WRITE]] };
  const project = new Project(machine, {}, script);
  const host = project.start("run", "Work");
  await until("the agent's turn", () => host.output().includes("Working.") && isRunning(project.agentName));
  return { project, host, left: project.agentName };
}

function ownerOf(project: Project): ProcessIdentity {
  return JSON.parse(readFileSync(project.claimFile, "utf8")) as ProcessIdentity;
}

async function kill(host: Started): Promise<void> {
  process.kill(host.pid, "SIGKILL");
  await host.ended;
}

function withReusedPid(record: Partial<ProcessIdentity>): (machine: Machine) => Promise<void> {
  return async (machine) => {
    const { project, host } = await working(machine);
    await kill(host);
    const stranger = await bystander(machine);
    const { file: _file, ...owner }: ProcessIdentity & { file?: string } = ownerOf(project);
    writeFileSync(project.claimFile, JSON.stringify({ ...owner, ...record, pid: stranger.windowsPid }));
    await project.vibe("cancel", "1a", "--force");
    equal((await project.show()).status, "cancelled");
    ok(isRunning(stranger.word), "The stranger was killed.");
  };
}

export const TRIALS: Record<string, (machine: Machine) => Promise<void>> = {
  "the demo merges": async (machine) => {
    const demo = machine.node([CLI, "demo"]);
    equal(await demo.ended, 0, demo.output());
    match(demo.output(), /vibe -C "Z:\\.*" trace 1a/);
    doesNotMatch(demo.output(), /hooks folder/);
  },

  "what a check leaves behind is stopped, and the worktree is removed": async (machine) => {
    const left = randomUUID();
    const project = new Project(machine, { checks: [`node leave.cjs ${left}`] }, { turns: [[WRITE]] });
    await project.vibe("run", "Work");
    const { outcome, uuid } = await project.show();
    deepEqual([outcome, isRunning(left)], ["merged", false]);
    ok(!readdirSync(join(machine.root, "data", "worktrees")).some((name) => name.includes(uuid.slice(0, 8))));
  },

  "an agent that is a .cmd file works, and is stopped with what it started": async (machine) => {
    writeFileSync(join(machine.folder("bin"), "shim.cmd"), "@echo off\r\nnode %*\r\n");
    const project = new Project(machine, {}, { turns: [[WRITE]] }, "shim");
    await project.vibe("run", "Work");
    deepEqual([(await project.show()).outcome, isRunning(project.agentName)], ["merged", false]);
  },

  "a check that exits with 1 has that code, and is tried on the base": async (machine) => {
    const project = new Project(machine, { checks: ['node -e "process.exit(1)"'] }, { turns: [[WRITE]] });
    const host = project.start("run", "Work", "--no-wait");
    await host.ended;
    equal((await project.show()).checks[0]?.exit_code, 1, host.output());
    match(host.output(), /also fails on the base/);
  },

  "a folder on a drive that isn't there is said to be missing": async (machine) => {
    const command = machine.node([CLI, "-C", "Q:\\project", "list"]);
    await command.ended;
    match(command.output(), /Q:\\project/);
  },

  "a killed host's processes end, and its run resumes": async (machine) => {
    const { project, host, left } = await working(machine);
    const { status, uuid } = await project.show();
    const { pid, started } = ownerOf(project);
    // Outside every job, so that only its mark gives it away.
    const marked = await bystander(machine, { VIBE_PROCESS: `${uuid}/${pid}/${started}/9` });
    const others = await bystander(machine, { VIBE_PROCESS: `${randomUUID()}/${pid}/${started}/9` });
    await kill(host);
    deepEqual([status, (await project.show()).status], ["running", "interrupted"]);
    deepEqual([left, marked.word, others.word].map(isRunning), [false, false, true]);
    await project.vibe("resume", "1a");
    equal((await project.show()).outcome, "merged");
  },

  "a discard in another process ends a dev server, and runs the teardown": async (machine) => {
    const word = randomUUID();
    const dev = `node -e "setInterval(() => {}, 1000)" ${word}`;
    const teardown = ['echo %VIBE_RUN%> "%VIBE_PROJECT%\\torn.txt"'];
    const project = new Project(machine, { gates: ["merge"], dev, teardown }, { turns: [[WRITE]] });
    await project.start("run", "Work", "--no-wait").ended;
    const server = project.start("dev", "1a");
    await until("the dev server", () => isRunning(word));
    await project.vibe("discard", "1a");
    await server.ended;
    deepEqual([isRunning(word), readFileSync(join(project.path, "torn.txt"), "utf8").trim()], [false, "1a"]);
  },

  "a reused pid is no owner, and is not killed": withReusedPid({}),
  "nor is one in a claim of the first release": withReusedPid({ started: "unknown" }),

  "a suspended host keeps its run until a forced cancel ends it": async (machine) => {
    const { project, host, left } = await working(machine);
    process.kill(host.pid, "SIGSTOP");
    const refused = project.start("cancel", "1a");
    await refused.ended;
    match(refused.output(), /doesn't answer/);
    await project.vibe("cancel", "1a", "--force");
    await host.ended;
    deepEqual([(await project.show()).status, isRunning(left)], ["cancelled", false]);
  },
};
