import { basename } from "node:path";
import which from "which";
import type { Environment } from "../../system/environment.ts";
import { Program, type Exit, type LaunchPlan } from "../../system/program.ts";

/** The user's own shell, as their terminal would start it. */
export function userShell(env: Environment, cwd: string): { plan: LaunchPlan; name: string } {
  const wanted = process.platform === "win32" ? ["pwsh", "powershell", env.COMSPEC] : [env.SHELL, "bash"];
  const found = wanted.map((name) => name && which.sync(name, { path: env.PATH, nothrow: true })).find(Boolean);
  // On macOS it is a login shell that sets the PATH.
  const plan = { command: found || "/bin/sh", args: process.platform === "darwin" ? ["-l"] : [], env, cwd };
  return { plan, name: basename(plan.command).replace(/\.exe$/i, "") };
}

/** Runs a shell in this process's own terminal. */
export function shellHere(plan: LaunchPlan): { exited: Promise<Exit>; stop: () => Promise<void> } {
  const shell = new Program(plan, { stdio: "inherit", windowsHide: false });
  return { exited: shell.exited, stop: async () => shell.hangUp() };
}
