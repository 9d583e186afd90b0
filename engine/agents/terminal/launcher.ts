import { execa } from "execa";
import type { Environment } from "../../system/environment.ts";
import { LaunchFolder } from "./launch-folder.ts";

const POLL_MS = 250;

/** These describe the terminal that a program is in, so they can't come from the host that planned the launch. */
const OF_TERMINAL =
  /^(TERM|COLOR|TMUX|KITTY_|WEZTERM_|ITERM_|VTE_|KONSOLE_|ALACRITTY_|GHOSTTY_|WT_|XTERM_)|^(STY|WINDOWID|LINES|COLUMNS)$/;

export interface LaunchEnd {
  /** Null if the program was killed, or never ran. */
  code: number | null;
  /** Why the program could not be started. */
  failure?: string;
  calledOff: boolean;
}

/**
 * Runs a launch's program on this process's terminal. It needs no host, and so outlives the app.
 *
 * @param hangUp Aborts when the terminal closes.
 * @param carryOn Runs in place of the orders' `afterwards`, while the launch still counts as alive.
 */
export async function runLauncher(
  path: string,
  hangUp: AbortSignal,
  carryOn?: () => Promise<void>,
): Promise<LaunchEnd> {
  const folder = new LaunchFolder(path);
  const orders = folder.takeOrders();
  if (!orders) return { code: null, calledOff: true };
  const { plan, afterwards } = orders;
  const env = { ...pick(plan.env, false), ...pick(process.env, true) };
  const options = { extendEnv: false, reject: false } as const;
  const child = execa(plan.command, plan.args, {
    ...options,
    cwd: plan.cwd,
    env,
    stdio: "inherit",
    cancelSignal: hangUp,
    killSignal: "SIGHUP",
  });
  // Whoever removes the folder stops the program if it has started. This covers a removal just before that.
  const stopIfCalledOff = (): void => {
    if (!folder.exists) child.kill("SIGHUP");
  };
  stopIfCalledOff();
  const timer = setInterval(stopIfCalledOff, POLL_MS);
  const { exitCode, shortMessage } = await child.finally(() => clearInterval(timer));

  const end = { code: exitCode ?? null, failure: child.pid ? undefined : shortMessage, calledOff: !folder.exists };
  try {
    if (end.calledOff) return end;
    if (carryOn && !hangUp.aborted) await carryOn();
    else if (afterwards)
      await execa(afterwards.command, afterwards.args, {
        ...options,
        cwd: afterwards.cwd,
        env: afterwards.env,
        stdio: "ignore",
        detached: true,
      });
    return end;
  } finally {
    folder.remove();
  }
}

function pick(env: NodeJS.ProcessEnv, ofTerminal: boolean): Environment {
  const entries = Object.entries(env).filter(([name]) => OF_TERMINAL.test(name) === ofTerminal);
  return Object.fromEntries(entries.map(([name, value = ""]) => [name, value]));
}
