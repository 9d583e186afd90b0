import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import type { Seam } from "../../engine/contract/seam.ts";
import type { ProjectConfig, UserConfig } from "../../engine/contract/settings.ts";
import type { Host } from "../../engine/host/host.ts";
import { signalProcess } from "../../engine/system/identity.ts";
import { Command, type CommandOptions } from "./command.ts";
import { Folder, type Files } from "./folder.ts";
import { BUILT_CLI } from "./paths.ts";
import { processesWith } from "./processes.ts";
import { RunLog } from "./run-log.ts";
import { ScriptedAgent, type Script } from "./scripted-agent.ts";
import { furnish } from "./systems.ts";
import { passingUserOf } from "./user.ts";

export interface WorldOptions {
  /** The project's first commit, beside a README.md. */
  files?: Files;
  /** `.vibe/config.json`, in that commit too. */
  config?: ProjectConfig;
  /** The user's config. Its `agent` is `scripted` unless this names another. */
  user?: UserConfig;
  /** What the agent `scripted` does. By default it writes a file named for the run, such as `1a.txt`. */
  script?: Script;
}

const DEFAULT_SCRIPT: Script = { turns: [[{ write: "{run}.txt", text: "done\n" }, { say: "Done." }]] };
const GIT_CONFIG = "[user]\nname = Test User\nemail = test@example.com\n[init]\ndefaultBranch = main\n";

/** Makes a world that lasts until the end of the test. The test fails if it leaves a process behind. */
export function createWorld(options: WorldOptions = {}): World {
  const world = new World(options);
  onTestFinished(() => world.close());
  return world;
}

/** A user with a home folder and a git project, who shares nothing with this machine's. */
export class World {
  /** Holds all the rest. */
  readonly root: Folder;
  readonly home: Folder;
  /** VIBE_DATA_DIR. */
  readonly data: Folder;
  /** First on the PATH. */
  readonly bin: Folder;
  /** On the branch `main`. */
  readonly project: Folder;
  /** The whole environment of the world's programs. A change applies to those started after it. */
  readonly env: Record<string, string> = {};
  readonly agent: ScriptedAgent;
  /** Does what the CLI's commands do, at the seam and with no process to start. */
  readonly user: ReturnType<typeof passingUserOf>;
  /** A command through which the programs of `spawn` are started, such as one that enters a network. */
  readonly wrapper: string[] = [];
  readonly #agents: object[] = [];
  readonly #commands: Command[] = [];
  readonly #hosts: Host[] = [];
  readonly #lastSteps: (() => Promise<void>)[] = [];

  constructor({ files, config, user, script = DEFAULT_SCRIPT }: WorldOptions) {
    this.root = new Folder(realpathSync.native(mkdtempSync(join(tmpdir(), "vibe-"))), this.env);
    this.home = this.folder("home");
    this.data = this.folder("data");
    this.bin = this.folder("bin");
    this.project = this.folder("project");
    const tmp = this.folder("tmp");
    Object.assign(this.env, {
      ...furnish({ bin: this.bin, home: this.home, tmp }),
      HOME: this.home.path,
      TMPDIR: tmp.path,
      GIT_CONFIG_NOSYSTEM: "1",
      VIBE_DATA_DIR: this.data.path,
      npm_config_update_notifier: "false",
    });

    this.home.write({ ".gitconfig": GIT_CONFIG });
    this.data.write({ "config.json": { agent: "scripted", ...user } });
    this.agent = this.addAgent("scripted", script);
    this.user = passingUserOf(this);
    this.project.git("init", "--quiet");
    const configFile: Files = config ? { ".vibe/config.json": config } : {};
    this.project.commit({ "README.md": "# Project\n", ...configFile, ...files }, "First commit");
  }

  /** Makes a folder in the world. */
  folder(name: string): Folder {
    mkdirSync(this.root.file(name), { recursive: true });
    return new Folder(this.root.file(name), this.env);
  }

  /** Registers another scripted agent. `entry` adds fields to its entry in `agents.json`. */
  addAgent(id: string, script: Script, entry: { acp?: object; [field: string]: unknown } = {}): ScriptedAgent {
    const agent = new ScriptedAgent(this.root.file(`agents/${id}`), script);
    this.#agents.push({ id, ...entry, acp: { ...agent.acp, ...entry.acp } });
    this.data.write({ "agents.json": { agents: this.#agents } });
    return agent;
  }

  /** Runs the built CLI in the project, to its end. No exit code throws. */
  vibe(...args: string[]): Promise<Command> {
    return this.start(...args).ended;
  }

  /** Starts the built CLI in the background. The end of the test stops it. */
  start(...args: string[]): Command {
    return this.spawn(process.execPath, [BUILT_CLI, ...args]);
  }

  /** Starts any program in the background. `env` adds to the world's. */
  spawn(program: string, args: string[], { cwd = this.project.path, env, input }: Partial<CommandOptions> = {}) {
    const [first, ...rest] = [...this.wrapper, program, ...args];
    const command = new Command(first, rest, { cwd, env: { ...this.env, ...env }, input });
    this.#commands.push(command);
    return command;
  }

  /** Opens the project, or another, in a new host inside the test's own process. Its decisions are by `window`. */
  async host(
    folder = this.project.path,
    idleAgents = { most: 0, ms: 0 },
  ): Promise<Seam & { close(): Promise<void>; keepWatch(): void }> {
    if (this.wrapper.length > 0) throw new Error("A host in the test's own process would escape the wrapper.");
    const engine = await import("../../engine/host/host.ts");
    const host = new engine.Host(this.env, dirname(BUILT_CLI)).keepAgents(idleAgents);
    this.#hosts.push(host);
    const seam = (await host.open(folder)).seam("window");
    return Object.assign(seam, { close: () => host.close(), keepWatch: () => void host.keepWatch() });
  }

  /** The log of a run, which need not exist yet. */
  log(id = "1a"): RunLog {
    return new RunLog(this.project.path, id);
  }

  worktree(id = "1a"): Folder {
    return new Folder(this.log(id).all("run_started").at(-1)!.worktree, this.env);
  }

  /** The commits on the run's base that carry its trailer. */
  landings(id = "1a"): string[] {
    const { base, uuid } = this.log(id).state;
    return this.project.git("rev-list", `--grep=^Vibe-Run: ${uuid}$`, base, "--").split("\n").filter(Boolean);
  }

  /** The live processes that have the world's HOME, however they were started. */
  processes(): { pid: number; command: string }[] {
    return processesWith("HOME", (home) => home === this.home.path, 3);
  }

  /** For what the world's hosts need until they have closed, such as a runner. */
  beforeRemoval(step: () => Promise<void>): void {
    this.#lastSteps.push(step);
  }

  async close(): Promise<void> {
    const stopping = [...this.#hosts.map((host) => host.close()), ...this.#commands.map((command) => command.stop())];
    const stopped = Promise.allSettled(stopping);
    try {
      await expect.poll(() => this.processes(), { timeout: 20_000, message: "Processes left behind" }).toEqual([]);
    } finally {
      for (const { pid } of this.processes()) signalProcess(pid, "SIGKILL");
      await stopped;
      await Promise.all(this.#lastSteps.map((step) => step())).finally(() =>
        rmSync(this.root.path, { recursive: true, force: true, maxRetries: 3 }),
      );
    }
    await Promise.all(stopping);
  }
}
