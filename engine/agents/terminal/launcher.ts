import type { Environment } from "../../system/environment.ts";
import { Program } from "../../system/program.ts";
import { LaunchFolder } from "./launch-folder.ts";

const POLL_MS = 250;
const HANG_UP_GRACE_MS = 5000;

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
  const program = new Program({ ...plan, env }, { stdio: "inherit", windowsHide: false });
  let killer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    program.hangUp();
    killer ??= setTimeout(() => program.kill(), HANG_UP_GRACE_MS);
  };
  // Whoever removes the folder stops the program if it has started. This covers a removal just before that.
  const stopIfUnwanted = (): void => {
    if (hangUp.aborted || !folder.exists) stop();
  };
  stopIfUnwanted();
  hangUp.addEventListener("abort", stop);
  const timer = setInterval(stopIfUnwanted, POLL_MS);
  const { code, description } = await program.exited;
  hangUp.removeEventListener("abort", stop);
  clearInterval(timer);
  clearTimeout(killer);

  const end = { code, failure: program.pid ? undefined : `${plan.command} ${description}.`, calledOff: !folder.exists };
  try {
    if (end.calledOff) return end;
    if (carryOn && !hangUp.aborted) await carryOn();
    else if (afterwards) await new Program(afterwards, { stdio: "ignore", detached: true }).exited;
    return end;
  } finally {
    folder.remove();
  }
}

function pick(env: NodeJS.ProcessEnv, ofTerminal: boolean): Environment {
  const entries = Object.entries(env).filter(([name]) => OF_TERMINAL.test(name) === ofTerminal);
  return Object.fromEntries(entries.map(([name, value = ""]) => [name, value]));
}
