import { basename } from "node:path";
import type { Environment } from "../../system/environment.ts";
import { system } from "../../system/os/index.ts";
import { Program, type Exit, type LaunchPlan } from "../../system/program.ts";

/** The user's own shell, as their terminal would start it. */
export function userShell(env: Environment, cwd: string): { plan: LaunchPlan; name: string } {
  const plan = { ...system.programs.userShell(env), env, cwd };
  return { plan, name: basename(plan.command).replace(/\.exe$/i, "") };
}

/** Runs a shell in this process's own terminal. */
export function shellHere(plan: LaunchPlan): { exited: Promise<Exit>; stop: () => Promise<void> } {
  const shell = new Program(plan, { stdio: "inherit", windowsHide: false });
  return { exited: shell.exited, stop: async () => shell.hangUp() };
}
