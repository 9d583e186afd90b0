import { equal } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { SCRIPT_FILE, type Script } from "../../e2e/fixtures/scripted-agent/script.ts";
import type { Run } from "../../engine/contract/run.ts";
import { PACKAGE_ROOT, toWindows, type Machine, type Started } from "./machine.ts";

export const CLI = toWindows(join(PACKAGE_ROOT, "dist", "vibe.js"));

/** Leaves a process with no parent and no mark, whose command line has the first argument. */
const LEAVE = `const args = ["-e", "setInterval(() => {}, 1000)", process.argv[2]];
require("child_process").spawn(process.execPath, args, { detached: true, stdio: "ignore", env: {} }).unref();`;

/** A repository with `leave.cjs`, and a scripted agent for it, which leaves such a process each time that it starts. */
export class Project {
  readonly path: string;
  /** Names the agent's folder, and so the process that it leaves. */
  readonly agentName: string;
  readonly #machine: Machine;

  /** @param command What starts the agent in place of `node`. */
  constructor(machine: Machine, config: object, script: Script, command = "node") {
    this.#machine = machine;
    this.path = mkdtempSync(join(machine.root, "project-"));
    this.agentName = `agent-${basename(this.path)}`;
    const agent = machine.folder(this.agentName);
    const args = [join(PACKAGE_ROOT, "dist-fixtures", "scripted-agent.js"), agent].map(toWindows);
    const agents = [{ id: "scripted", acp: { command, args: ["--require", "./leave.cjs", ...args] } }];
    writeFileSync(join(agent, SCRIPT_FILE), JSON.stringify(script));
    writeFileSync(join(machine.folder("data"), "agents.json"), JSON.stringify({ agents }));
    writeFileSync(join(machine.folder("data"), "config.json"), JSON.stringify({ gates: [] }));
    mkdirSync(join(this.path, ".vibe"));
    writeFileSync(join(this.path, ".vibe", "config.json"), JSON.stringify({ agent: "scripted", ...config }));
    writeFileSync(join(this.path, "leave.cjs"), LEAVE);
    const env = { PATH: process.env.PATH, HOME: machine.folder("home") };
    for (const words of ["init --quiet --initial-branch=main", "add .", "commit --quiet --message First"])
      execFileSync("git", words.split(" "), { cwd: this.path, env });
  }

  /** The file of the first run's claim. */
  get claimFile(): string {
    const tasks = join(this.path, ".vibe", "tasks");
    const claims = join(tasks, readdirSync(tasks).find((name) => name.startsWith("001")) ?? "", "1a", "claims");
    return join(claims, readdirSync(claims).find((name) => name.endsWith(".json")) ?? "");
  }

  start(...args: string[]): Started {
    return this.#machine.node([CLI, ...args], this.path);
  }

  /** Gives the output of a command that must succeed. */
  async vibe(...args: string[]): Promise<string> {
    const command = this.start(...args);
    equal(await command.ended, 0, `vibe ${args.join(" ")}:\n${command.output()}`);
    return command.output();
  }

  async show(): Promise<Run> {
    return JSON.parse(await this.vibe("show", "1a", "--json")) as Run;
  }
}
