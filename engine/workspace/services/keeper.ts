// A program of its own, which has one shell's pseudo-terminal and screen. In the host, every agent that started later would
// inherit the terminal and could type into it, and a flood of output would take the time of runs and windows.
import type { IPty } from "node-pty";
import { createRequire } from "node:module";
import type { ScreenUpdate, TerminalSize } from "../../contract/services.ts";
import { signalProcess } from "../../system/os/pids.ts";
import type { LaunchPlan } from "../../system/supervisor.ts";
import type { FromKeeper, ToKeeper } from "./keeper-messages.ts";
import { Screen } from "./screen.ts";

/** The shell waits while this much of its output is not on the screen yet, so a flood takes no memory. */
const PENDING_CHARS = 32 * 1024;
const HANG_UP_MS = 1000;
/** How long viewers get to take the last of the output. */
const LINGER_MS = 1000;

type Spawn = typeof import("node-pty").spawn;

class Keeper {
  readonly #pty: IPty;
  readonly #screen: Screen;
  readonly #viewers = new Map<number, { updates: AsyncGenerator<ScreenUpdate>; controller: AbortController }>();
  #isOpen = true;

  constructor(spawn: Spawn, { command, args, env, cwd }: LaunchPlan, size: TerminalSize) {
    const pty = (this.#pty = spawn(command, args, { name: env.TERM, cols: size.columns, rows: size.rows, cwd, env }));
    this.#screen = new Screen(size, (keys) => this.obey({ keys }));
    let pending = 0;
    pty.onData((text) => {
      pending += text.length;
      if (pending > PENDING_CHARS) pty.pause();
      void this.#screen.write(text).then(() => {
        pending -= text.length;
        if (pending === 0) pty.resume();
      });
    });
    pty.onExit(({ exitCode: code, signal }) => {
      this.#isOpen = false;
      tell({
        exit: signal ? { code: null, description: "was killed" } : { code, description: `exited with code ${code}` },
      });
      setTimeout(() => process.exit(), LINGER_MS);
      void this.#screen.end().then(() => this.#endIfUnwatched());
    });
  }

  obey(message: ToKeeper): void {
    if ("pull" in message) void this.#pull(message.pull);
    else if ("leave" in message) this.#leave(message.leave);
    else if (!this.#isOpen) return;
    else if ("keys" in message) this.#pty.write(message.keys);
    else if ("resize" in message) this.#resize(message.resize);
    else if ("hangUp" in message) this.#hangUp();
  }

  async #pull(viewer: number): Promise<void> {
    const controller = new AbortController();
    const known = this.#viewers.get(viewer) ?? { controller, updates: this.#screen.watch(controller.signal) };
    this.#viewers.set(viewer, known);
    const next = await known.updates.next();
    tell({ viewer, update: next.done ? null : next.value });
  }

  #leave(viewer: number): void {
    const known = this.#viewers.get(viewer);
    this.#viewers.delete(viewer);
    known?.controller.abort();
    void known?.updates.return(undefined);
    this.#endIfUnwatched();
  }

  #resize(size: TerminalSize): void {
    this.#screen.resize(size);
    try {
      this.#pty.resize(size.columns, size.rows);
    } catch {
      // The terminal closes a moment before its program's end is reported.
    }
  }

  #hangUp(): void {
    this.#pty.kill();
    // On Windows, node-pty throws if it is given a signal.
    setTimeout(() => this.#isOpen && signalProcess(this.#pty.pid, "SIGKILL"), HANG_UP_MS);
  }

  #endIfUnwatched(): void {
    if (!this.#isOpen && this.#viewers.size === 0 && process.connected) process.disconnect();
  }
}

function tell(message: FromKeeper): void {
  // With a callback, a host that has gone is no error.
  process.send?.(message, () => {});
}

// With its host gone, this ends too, which hangs the shell up.
process.on("disconnect", () => process.exit());
try {
  // It has a native part, so it can't be bundled. The build copies it beside this program.
  const { spawn } = createRequire(import.meta.url)("./node-pty") as { spawn: Spawn };
  let keeper: Keeper | undefined;
  process.on("message", (message: ToKeeper) => {
    if ("start" in message) keeper = new Keeper(spawn, message.start, message.size);
    else keeper?.obey(message);
  });
  tell({ problem: null });
} catch (error) {
  tell({ problem: String(error) });
}
