import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Duplex } from "node:stream";
import type { SshConfig } from "../../contract/runners.ts";
import type { Environment } from "../../system/environment.ts";
import { system } from "../../system/os/index.ts";
import { shellWord } from "../../system/shell-word.ts";
import type { LaunchPlan } from "../../system/supervisor.ts";
import { READ_SCRIPT, runnerFailure, type Link, type Pipes, type Runner } from "./runner.ts";
import { adviceOnSsh } from "./ssh-advice.ts";

const NO_SSH = "ssh is not on your PATH. Install OpenSSH's client.";

/** Nobody is there to answer, and the user's keys and ports are not for an agent. The rest is the user's config. */
const OPTIONS = [
  "BatchMode=yes",
  "ConnectTimeout=20",
  "ForwardAgent=no",
  "ForwardX11=no",
  "ClearAllForwardings=yes",
  "RemoteCommand=none",
  "ControlPersist=no",
  "EscapeChar=none",
  "LogLevel=ERROR",
].flatMap((option) => ["-o", option]);

/** A folder on a host that the user's own `ssh` reaches. */
export function sshRunner(config: SshConfig, env: Environment): Runner {
  const find = (): string | undefined => system.programs.find("ssh", env);
  const enter = async (): Promise<Link> => {
    const program = find();
    if (!program) throw runnerFailure(NO_SSH);
    return new SshLink(program, config, env);
  };
  return {
    isFleeting: false,
    seesHome: false,
    enter,
    reenter: enter,
    remove: async () => {},
    test: async () => (find() ? [] : [{ ok: false, text: NO_SSH }]),
  };
}

/** Its first shell makes the connection, and the others share that. */
class SshLink implements Link {
  readonly where: string;
  readonly root: string;
  readonly #program: string;
  readonly #host: string;
  readonly #env: Environment;
  readonly #children = new Set<ChildProcessWithoutNullStreams>();
  /** Has the shared connection's socket. OpenSSH can't share one on Windows. */
  #folder: string | undefined;

  constructor(program: string, { host, folder = ".cache/vibe" }: SshConfig, env: Environment) {
    this.where = `on ${host}`;
    this.root = folder.replace(/^~\//, "");
    this.#program = program;
    this.#host = host;
    this.#env = env;
  }

  shell(): Pipes {
    const child = this.#start(["-T", "--", this.#host, `sh -c ${shellWord(READ_SCRIPT)}`]);
    const { stdin, stdout, stderr } = child;
    return { stdin, stdout, stderr, close: () => hangUp(child) };
  }

  connect(port: number): Duplex {
    const child = this.#start(["-W", `localhost:${port}`, "--", this.#host]);
    child.stderr.resume();
    return Duplex.from({ readable: child.stdout, writable: child.stdin }).on("close", () => hangUp(child));
  }

  terminal(file: string): Omit<LaunchPlan, "cwd"> {
    const args = [...this.#options(), "-tt", "--", this.#host, `sh ${shellWord(file)}`];
    return { command: this.#program, args, env: this.#env };
  }

  adviceOn(complaint: string): string | undefined {
    return adviceOnSsh(this.#host, complaint);
  }

  async close(): Promise<void> {
    const closing = [...this.#children].map((child) => once(child, "close").catch(() => {}));
    for (const child of this.#children) hangUp(child);
    await Promise.all(closing);
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
  }

  #options(): string[] {
    // Its OpenSSH can't share a connection.
    if (system.name === "Windows") return OPTIONS;
    const isFirst = this.#folder === undefined;
    this.#folder ??= mkdtempSync(join(tmpdir(), "vibe-ssh-"));
    return [...OPTIONS, "-S", join(this.#folder, "s"), "-o", `ControlMaster=${isFirst ? "yes" : "no"}`];
  }

  #start(args: string[]): ChildProcessWithoutNullStreams {
    // In its own group, it doesn't get the terminal's Ctrl-C. It ends with its input, and so with this process.
    const options = { env: this.#env, detached: system.processes.hasGroups, windowsHide: true };
    const child = spawn(this.#program, [...this.#options(), ...args], options);
    for (const emitter of [child, child.stdin]) emitter.on("error", () => {});
    this.#children.add(child);
    return child.on("close", () => this.#children.delete(child));
  }
}

/** The first `ssh` has copies of the others' pipes, so those don't end with their process. */
function hangUp(child: ChildProcessWithoutNullStreams): void {
  child.kill();
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
}
