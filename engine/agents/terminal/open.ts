import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { VibeError } from "../../contract/errors.ts";
import { firstLine } from "../../contract/wording.ts";
import type { Environment } from "../../system/environment.ts";
import { ifExists } from "../../system/files.ts";
import { system } from "../../system/os/index.ts";
import { runToCompletion, type Exit } from "../../system/supervisor.ts";
import { TIMED_OUT, within } from "../../system/wakeup.ts";
import type { LaunchFolder } from "./launch-folder.ts";
import type { Terminal } from "./terminals.ts";

const POLL_MS = 25;
/** A terminal that neither fails nor starts the launcher in this time is taken to be slow. */
const PATIENCE_MS = 5000;

/**
 * Opens a terminal that runs the launcher, and outlives this process. Throws if the terminal fails to start.
 *
 * @param vibe The path of Vibe's own command.
 */
export async function openTerminal(
  terminal: Terminal,
  folder: LaunchFolder,
  vibe: string,
  env: Environment,
): Promise<void> {
  const { file, script, args } = system.terminals.opening(terminal, folder.path, [vibe, "launcher", folder.path]);
  writeFileSync(file, script, { mode: 0o700 });
  const outputFile = join(folder.path, "terminal.txt");
  const plan = { command: terminal.command, args, env, cwd: join(folder.path, "..") };
  const exited = runToCompletion(plan, outputFile, { hasWindow: true });
  const giveUpAt = Date.now() + PATIENCE_MS;
  let exit: Exit | typeof TIMED_OUT = TIMED_OUT;
  const isWaiting = (): boolean => folder.exists && !folder.isStarted;
  while (exit === TIMED_OUT && isWaiting() && Date.now() < giveUpAt) exit = await within(POLL_MS, exited);
  // Many terminals hand the window to a server, and exit at once with 0.
  if (exit === TIMED_OUT || exit.code === 0 || !isWaiting()) return;
  const output = firstLine(ifExists(() => readFileSync(outputFile, "utf8")) ?? "", 300);
  const advice = `Set "terminal" in your config to another.`;
  throw new VibeError("wrong_state", `${terminal.name} ${exit.description}${output && ` (${output})`}. ${advice}`, {
    remedy: { action: "launch_here" },
  });
}
