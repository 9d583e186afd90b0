import { existsSync } from "node:fs";
import { parseArgsStringToArgv } from "string-argv";
import { VibeError } from "../../contract/errors.ts";
import type { Environment } from "../../system/environment.ts";
import { system } from "../../system/os/index.ts";
import type { Terminal, Terminals } from "../../system/os/operating-system.ts";

export type { Terminal };

/**
 * The terminals to try, best first. One that the user has named is the only one.
 *
 * @param configured The user's `terminal` setting: the name of a known terminal, or a command line.
 */
export function terminalsFor(terminals: Terminals, env: Environment, configured: string | undefined): Terminal[] {
  const known = terminals.known(env);
  const chosen = configured ?? env.TERMINAL;
  if (!chosen) return known;
  const byName = known.find(({ name }) => name.toLowerCase() === chosen.toLowerCase());
  if (byName) return [byName];
  const [command = chosen, ...args] = existsSync(chosen) ? [chosen] : parseArgsStringToArgv(chosen);
  return [terminals.custom(command, args)];
}

/** The terminal to open on this machine. The error lists what was tried. */
export function findTerminal(env: Environment, configured: string | undefined): Terminal {
  const advice = `Set "terminal" in your config or $TERMINAL.`;
  const remedy = { action: "launch_here" } as const;
  const isChosen = Boolean(configured ?? env.TERMINAL);
  if (!isChosen && !system.terminals.hasDisplay(env)) {
    throw new VibeError("not_found", `There is no display to open a terminal on. ${advice}`, { remedy });
  }
  const terminals = terminalsFor(system.terminals, env, configured);
  for (const terminal of terminals) {
    const command = system.programs.find(terminal.command, env);
    if (command && (terminal.bundles?.some(existsSync) ?? true)) return { ...terminal, command };
  }
  throw new VibeError(
    "not_found",
    `No terminal was found. Tried ${terminals.map(({ name }) => name).join(", ")}. ${advice}`,
    { remedy },
  );
}
