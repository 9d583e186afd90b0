import { finished } from "node:stream/promises";
import { formatDuration } from "../contract/wording.ts";
import { Supervised, type Exit, type LaunchPlan } from "./supervisor.ts";
import { TIMED_OUT, within } from "./wakeup.ts";

const KEPT_CHARS = 64_000;
const LAST_WORDS_MS = 1000;

export interface OutputOptions {
  /** Stands in for a run's uuid in the process's mark. */
  chore: string;
  shell?: boolean;
  timeoutMs: number;
  signal?: AbortSignal;
  onStderr?: (text: string) => void;
}

/** Runs a command that belongs to no run, and gives the end of its outputs. Rejects only if the signal aborts. */
export async function readOutput(
  plan: LaunchPlan,
  { chore, shell, timeoutMs, signal, onStderr }: OutputOptions,
): Promise<{ exit: Exit; stdout: string; stderr: string }> {
  const child = new Supervised(plan, chore, { stdio: "pipe", shell, mayLeaveDaemon: true });
  const { pipes } = child;
  const output = { stdout: "", stderr: "" };
  pipes.stdin.end();
  for (const name of ["stdout", "stderr"] as const) {
    pipes[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] = (output[name] + text).slice(-KEPT_CHARS);
      if (name === "stderr") onStderr?.(text);
    });
  }
  let exit: Exit | typeof TIMED_OUT = TIMED_OUT;
  try {
    exit = await within(timeoutMs, child.exited, signal);
    await within(LAST_WORDS_MS, Promise.allSettled([finished(pipes.stdout), finished(pipes.stderr)]));
  } finally {
    if (exit === TIMED_OUT) await child.stop();
  }
  const late = { code: null, description: `was stopped after ${formatDuration(timeoutMs)}` };
  return { exit: exit === TIMED_OUT ? late : exit, ...output };
}
