// The user's `notify` command: running it, and how it last went.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { finished } from "node:stream/promises";
import { LIMITS } from "../contract/limits.ts";
import { homeOf, type Environment } from "./environment.ts";
import { ifExists } from "./files.ts";
import { system } from "./os/index.ts";
import { Supervised } from "./supervisor.ts";
import { TIMED_OUT, within } from "./wakeup.ts";

const KEPT_CHARS = 500;
const LAST_WORDS_MS = 200;

/**
 * Runs it in the home folder, where no project's file can be taken for the user's own.
 *
 * @returns What went wrong, if anything. It completes "The command …".
 */
export async function runNotifyCommand(command: string, input: string, env: Environment): Promise<string | undefined> {
  const child = new Supervised({ command, args: [], env, cwd: homeOf(env) }, "notify", {
    stdio: ["pipe", "pipe", "pipe"],
    shell: system.programs.bash(env) ?? true,
    mayLeaveDaemon: true,
  });
  const { stdin, stdout, stderr } = child.pipes;
  let said = "";
  stdout.resume();
  stderr.setEncoding("utf8").on("data", (text: string) => (said = (said + text).slice(-KEPT_CHARS)));
  // A command need not read its input.
  stdin.on("error", () => {}).end(input);
  const exit = await within(LIMITS.notifyMs, child.exited);
  if (exit === TIMED_OUT) {
    await child.stop();
    return `was stopped after ${LIMITS.notifyMs / 1000} seconds.`;
  }
  if (exit.code === 0) return undefined;
  await within(LAST_WORDS_MS, finished(stderr)).catch(() => {});
  return `${exit.description}. ${said.trim()}`.trim();
}

/** Keeps a failure until the command next succeeds. It never throws, since a run must not fail of it. */
export function noteNotifyResult(dataDir: string, failure: string | undefined): void {
  try {
    if (failure === undefined) return rmSync(failureFile(dataDir), { force: true });
    const text = `At ${new Date().toISOString()}, your "notify" command ${failure}\n`;
    writeFileSync(failureFile(dataDir), text, { mode: 0o600 });
  } catch {
    // There is nowhere else to say it.
  }
}

export function lastNotifyFailure(dataDir: string): string | undefined {
  return ifExists(() => readFileSync(failureFile(dataDir), "utf8").trim());
}

function failureFile(dataDir: string): string {
  return join(dataDir, "notify-failure.txt");
}
