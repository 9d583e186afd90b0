import { isAbsolute, resolve } from "node:path";
import { VibeError } from "../contract/errors.ts";
import { system } from "../system/os/index.ts";
import type { Project } from "./project.ts";

/** The path of the shell for setup and checks: the configured one, or else bash. Undefined means the system's own. */
export function shellFor({ root, env }: Project, configured: string | undefined): string | undefined {
  // The name stands for the bash that Vibe would choose: the one on Windows's PATH is WSL's.
  const shell =
    configured === undefined || configured === "bash"
      ? system.programs.bash(env)
      : system.programs.find(/[\\/]/.test(configured) ? resolve(root, configured) : configured, env);
  if (shell) return resolve(shell);
  if (configured === undefined) return undefined;
  const problem = isAbsolute(configured) ? "is not a program" : "was not found";
  const advice = `Install it, or set "shell" in the config to another's name or path, with no arguments.`;
  throw new VibeError("bad_config", `The shell "${configured}" ${problem}. ${advice}`);
}
