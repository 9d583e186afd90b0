import { isAbsolute, resolve } from "node:path";
import which from "which";
import { VibeError } from "../contract/errors.ts";
import type { Project } from "./project.ts";

/** The path of the shell for setup and checks: the configured one, or else bash. Undefined means the system's own. */
export function shellFor({ root, env }: Project, configured: string | undefined): string | undefined {
  const find = (program: string): string | undefined => {
    const found = which.sync(/[\\/]/.test(program) ? resolve(root, program) : program, {
      path: env.PATH,
      nothrow: true,
    });
    return found === null ? undefined : resolve(found);
  };
  // The bash on Windows's PATH is WSL's, which runs commands in another system.
  if (configured === undefined) return process.platform === "win32" ? undefined : find("bash");
  const shell = find(configured);
  if (shell) return shell;
  const problem = isAbsolute(configured) ? "is not a program" : "was not found";
  const advice = `Install it, or set "shell" in the config to another's name or path, with no arguments.`;
  throw new VibeError("bad_config", `The shell "${configured}" ${problem}. ${advice}`);
}
