import { spawn } from "node:child_process";
import type { Run } from "../../engine/contract/run.ts";
import { ownCli } from "../../engine/system/own-cli.ts";
import type { Context } from "../context.ts";

/** For a command that leaves runs which can go on by themselves: starts the project's background host, unless a host watches. */
export async function leaveWatched(context: Context, runs: Run[]): Promise<void> {
  const hosted = await context.project();
  // What an agent starts is stopped with it.
  if (context.insideRun || !runs.some((run) => hosted.isUnwatched(run))) return;
  startBackgroundHost(hosted.root);
}

export function startBackgroundHost(root: string): void {
  const { command, args, env } = ownCli(import.meta.dirname);
  const options = { cwd: root, env: { ...process.env, ...env }, detached: true, stdio: "ignore" } as const;
  // If it can't start, the run says that nothing watches it.
  spawn(command, [...args, "watch"], options)
    .on("error", () => {})
    .unref();
}
