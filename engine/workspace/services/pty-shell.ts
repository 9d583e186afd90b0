import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { VibeError } from "../../contract/errors.ts";
import type { ScreenUpdate, TerminalSize } from "../../contract/services.ts";
import { firstLine } from "../../contract/wording.ts";
import type { Environment } from "../../system/environment.ts";
import { system } from "../../system/os/index.ts";
import type { Exit, LaunchPlan } from "../../system/supervisor.ts";
import { TIMED_OUT, unlessAborted, within } from "../../system/wakeup.ts";
import type { FromKeeper, ToKeeper } from "./keeper-messages.ts";

const TERMINAL = { TERM: "xterm-256color", COLORTERM: "truecolor", TERM_PROGRAM: "Vibe" };
/** These speak of the terminal that Vibe itself was started in. */
const OUTER_TERMINAL = /^(TMUX|TMUX_PANE|STY|WINDOW|WINDOWID|TERMCAP|COLUMNS|LINES|TERM_PROGRAM_VERSION)$/;
const STOP_MS = 5000;

/** A shell in a pseudo-terminal, as its host has it. A process of its own, `keeper.ts`, has the terminal. */
export class PtyShell {
  readonly exited: Promise<Exit>;
  readonly #keeper: ChildProcess;
  readonly #gone: Promise<null>;
  readonly #viewers = new Map<number, (update: ScreenUpdate | null) => void>();
  #lastViewer = 0;

  private constructor(keeper: ChildProcess) {
    this.#keeper = keeper;
    this.#gone = new Promise((resolve) => keeper.on("close", () => resolve(null)).on("error", () => resolve(null)));
    this.exited = new Promise((resolve) => {
      keeper.on("message", (message: FromKeeper) => {
        if ("exit" in message) resolve(message.exit);
        else if ("viewer" in message) this.#viewers.get(message.viewer)?.(message.update);
      });
      void this.#gone.then(() => {
        resolve({ code: null, description: "lost its terminal" });
        for (const give of this.#viewers.values()) give(null);
      });
    });
  }

  /** Gives a terminal with no program in it yet, or says why there can be none. Call `start` or `kill` next. */
  static async load(programs: string, env: Environment): Promise<PtyShell> {
    const keeper = spawn(process.execPath, [join(programs, "shell-keeper.js")], {
      env: { ...env, ELECTRON_RUN_AS_NODE: "1" },
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      detached: system.processes.hasGroups,
      windowsHide: true,
    });
    const shell = new PtyShell(keeper);
    const greeting = once(keeper, "message").then(
      ([message]) => (message as { problem: string | null }).problem,
      String,
    );
    const problem = await Promise.race([greeting, shell.#gone.then(() => "its process ended at once")]);
    if (problem === null) return shell;
    await shell.kill();
    const cause = `A shell needs node-pty, whose native part can't load on this machine (${firstLine(problem, 200)}).`;
    throw new VibeError("wrong_state", `${cause} All else works, and so does a shell from the CLI.`);
  }

  start(plan: LaunchPlan, size: TerminalSize): this {
    const own = Object.fromEntries(Object.entries(plan.env).filter(([name]) => !OUTER_TERMINAL.test(name)));
    this.#tell({ start: { ...plan, env: { ...own, ...TERMINAL } }, size });
    return this;
  }

  type(keys: string): void {
    this.#tell({ keys });
  }

  resize(size: TerminalSize): void {
    this.#tell({ resize: size });
  }

  async *watch(signal: AbortSignal): AsyncGenerator<ScreenUpdate> {
    const viewer = ++this.#lastViewer;
    try {
      while (this.#keeper.connected) {
        const next = new Promise<ScreenUpdate | null>((give) => void this.#viewers.set(viewer, give));
        this.#tell({ pull: viewer });
        const update = await unlessAborted(next, signal).catch(() => null);
        if (!update) return;
        yield update;
      }
    } finally {
      this.#viewers.delete(viewer);
      this.#tell({ leave: viewer });
    }
  }

  /** Hangs up, as closing a terminal's window does. Resolves once the keeper has gone. */
  async stop(): Promise<void> {
    this.#tell({ hangUp: true });
    if ((await within(STOP_MS, this.#gone)) === TIMED_OUT) await this.kill();
  }

  async kill(): Promise<void> {
    this.#keeper.kill("SIGKILL");
    await this.#gone;
  }

  #tell(message: ToKeeper): void {
    // With a callback, a keeper that has gone is no error.
    this.#keeper.send(message, () => {});
  }
}
