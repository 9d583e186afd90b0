import { spawn, type ChildProcess } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import type { Duplex } from "node:stream";
import { messageOf } from "../../../contract/errors.ts";
import { formatDuration } from "../../../contract/wording.ts";
import type { Environment } from "../../../system/environment.ts";
import { signalProcess } from "../../../system/identity.ts";
import type { Admission } from "../../../system/launcher.ts";
import type { LaunchPlan } from "../../../system/supervisor.ts";
import { TIMED_OUT, within } from "../../../system/wakeup.ts";
import { runnerFailure, type Link, type Pipes } from "../runner.ts";
import { callerOf } from "./calls.ts";
import { DOOR, sendLine, type Blocked, type Errand, type SandboxPlan, type ToKeeper } from "./messages.ts";
import { whyNoStart } from "./requirements.ts";

const START_MS = 60_000;
const END_MS = 8000;
const COMPLAINT_CHARS = 2000;

export interface LinkSetup {
  programs: string;
  /** The user's own. */
  env: Environment;
  plan: SandboxPlan;
  onBlocked: (blocked: Blocked) => void;
}

/** One running sandbox. All that is started through it shares its network and its processes. */
export class SandboxLink implements Link {
  readonly where = "in the sandbox";
  readonly root: string;
  readonly #programs: string;
  readonly #env: Environment;
  /** The keeper's, which it removes. A socket's path must be short, so it is not in the data folder. */
  readonly #folder = realpathSync(mkdtempSync(join(tmpdir(), "vibe-")));
  readonly #keeper: ChildProcess;
  readonly #gone: Promise<unknown>;
  readonly #ask: (order: ToKeeper) => Promise<unknown>;
  readonly #sockets = new Set<Socket>();
  #complaint = "";
  #shells = 0;

  private constructor({ programs, env, plan, onBlocked }: LinkSetup) {
    const PATH = (env.PATH ?? "").split(delimiter).filter(isAbsolute).join(delimiter);
    this.root = plan.root;
    this.#programs = programs;
    this.#env = { ...env, ELECTRON_RUN_AS_NODE: "1" };
    const keeper = (this.#keeper = spawn(process.execPath, [join(programs, "sandbox-keeper.js")], {
      cwd: this.#folder,
      env: { ...this.#env, PATH, TMPDIR: this.#folder },
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      detached: true,
    }));
    this.#ask = callerOf<ToKeeper>(keeper);
    keeper.on("message", ({ blocked }: { blocked?: Blocked }) => blocked && onBlocked(blocked));
    keeper.stderr?.on("data", (chunk: Buffer) => {
      this.#complaint = (this.#complaint + chunk.toString()).slice(-COMPLAINT_CHARS);
    });
    // A keeper that was killed leaves the library's helpers in its group.
    keeper.on("exit", () => keeper.pid && signalProcess(-keeper.pid, "SIGKILL"));
    const errorsRead = new Promise((settle) => keeper.stderr?.on("close", settle));
    const ended = new Promise((settle) => keeper.on("exit", settle).on("error", settle));
    this.#gone = ended.then(() => within(END_MS, errorsRead));
  }

  static async open(setup: LinkSetup, signal: AbortSignal): Promise<SandboxLink> {
    const link = new SandboxLink(setup);
    try {
      if ((await within(START_MS, link.#ask({ start: setup.plan }), signal)) !== TIMED_OUT) return link;
      throw new Error(`No answer came in ${formatDuration(START_MS)}.`);
    } catch (error) {
      await link.close();
      signal.throwIfAborted();
      throw runnerFailure(whyNoStart(link.#complaint.trim() || messageOf(error)));
    }
  }

  shell(): Pipes {
    const shell = String(++this.#shells);
    const stdin = this.#knock({ shell, stream: "stdin" }).resume();
    const stdout = this.#knock({ shell, stream: "stdout" });
    const stderr = this.#knock({ shell, stream: "stderr" });
    return { stdin, stdout, stderr, close: () => [stdin, stdout, stderr].forEach((socket) => socket.destroy()) };
  }

  connect(port: number): Duplex {
    return this.#knock({ port });
  }

  terminal(file: string): Omit<LaunchPlan, "cwd"> {
    const args = [join(this.#programs, "sandbox-terminal.js"), join(this.#folder, DOOR), file];
    return { command: process.execPath, args, env: this.#env };
  }

  async admit(admit: Admission): Promise<void> {
    await this.#ask({ admit }).catch((error: unknown) => {
      throw runnerFailure(`The agent's login could not be brought into the sandbox. ${messageOf(error)}`);
    });
  }

  async close(): Promise<void> {
    for (const socket of this.#sockets) socket.destroy();
    this.#keeper.kill();
    if ((await within(END_MS, this.#gone)) === TIMED_OUT) this.#keeper.kill("SIGKILL");
    await this.#gone;
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #knock(errand: Errand): Socket {
    const socket = connect({ path: join(this.#folder, DOOR), allowHalfOpen: "port" in errand });
    this.#sockets.add(socket.on("error", () => {}).on("close", () => this.#sockets.delete(socket)));
    sendLine(socket, errand);
    return socket;
  }
}
