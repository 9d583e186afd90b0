import type { IPty } from "node-pty";
import { createRequire } from "node:module";
import { join } from "node:path";
import { messageOf, VibeError } from "../../contract/errors.ts";
import type { TerminalSize } from "../../contract/services.ts";
import { firstLine } from "../../contract/wording.ts";
import { signalProcess } from "../../system/identity.ts";
import type { Exit, LaunchPlan } from "../../system/supervisor.ts";
import { TIMED_OUT, within } from "../../system/wakeup.ts";
import { Screen } from "./screen.ts";

/** The program waits while this much of its output is not on the screen yet, so a flood takes no memory. */
const PENDING_CHARS = 16 * 1024;
const HANG_UP_MS = 1000;
const TERMINAL = { TERM: "xterm-256color", COLORTERM: "truecolor", TERM_PROGRAM: "Vibe" };
/** These speak of the terminal that Vibe itself was started in. */
const OUTER_TERMINAL = /^(TMUX|TMUX_PANE|STY|WINDOW|WINDOWID|TERMCAP|COLUMNS|LINES|TERM_PROGRAM_VERSION)$/;

type Spawn = typeof import("node-pty").spawn;

/** node-pty has a native part, so it can't be bundled. The build copies it beside Vibe's programs. */
export function loadPty(programs: string): Spawn {
  try {
    return (createRequire(import.meta.url)(join(programs, "node-pty")) as { spawn: Spawn }).spawn;
  } catch (cause) {
    const problem = `A shell needs node-pty, whose native part can't load on this machine (${firstLine(messageOf(cause), 200)}).`;
    const advice = "All else works, and so does a shell from the CLI. Installing Vibe again may mend it.";
    throw new VibeError("wrong_state", `${problem} ${advice}`, { cause });
  }
}

/** A program in a pseudo-terminal, and its screen. */
export class PtyShell {
  readonly screen: Screen;
  readonly exited: Promise<Exit>;
  readonly #pty: IPty;
  #isOpen = true;

  constructor(spawn: Spawn, { command, args, env, cwd }: LaunchPlan, size: TerminalSize) {
    const own = Object.fromEntries(Object.entries(env).filter(([name]) => !OUTER_TERMINAL.test(name)));
    const options = { name: TERMINAL.TERM, cols: size.columns, rows: size.rows, cwd, env: { ...own, ...TERMINAL } };
    const pty = (this.#pty = spawn(command, args, options));
    this.screen = new Screen(size, (text) => this.type(text));
    let pending = 0;
    pty.onData((text) => {
      pending += text.length;
      if (pending > PENDING_CHARS) pty.pause();
      void this.screen.write(text).then(() => {
        pending -= text.length;
        if (pending === 0) pty.resume();
      });
    });
    this.exited = new Promise((resolve) => {
      pty.onExit(({ exitCode, signal }) => {
        this.#isOpen = false;
        resolve(
          signal
            ? { code: null, description: "was killed" }
            : { code: exitCode, description: `exited with code ${exitCode}` },
        );
      });
    });
  }

  type(text: string): void {
    if (this.#isOpen) this.#pty.write(text);
  }

  resize(size: TerminalSize): void {
    if (!this.#isOpen) return;
    this.screen.resize(size);
    try {
      this.#pty.resize(size.columns, size.rows);
    } catch {
      // The terminal closes a moment before its program's end is reported.
    }
  }

  /** Hangs up, as closing a terminal's window does. */
  async stop(): Promise<void> {
    if (!this.#isOpen) return;
    this.#pty.kill();
    if ((await within(HANG_UP_MS, this.exited)) === TIMED_OUT) signalProcess(this.#pty.pid, "SIGKILL");
    await this.exited;
  }
}
