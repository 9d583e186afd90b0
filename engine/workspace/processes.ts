import { appendFileSync } from "node:fs";
import type { EventOf } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import { readTraceEnd, traceFile } from "../store/traces.ts";
import { runLogged } from "../system/supervisor.ts";
import type { StepContext } from "../workflows/step.ts";

const PREVIEW_BYTES = 2000;

export type CommandResult = Omit<EventOf<"setup_finished">, "type" | "run" | "request">;

export interface Program {
  command: string;
  args: string[];
  timeoutMs?: number;
}

/**
 * Runs a command in the worktree, with its whole output in the trace store.
 *
 * @param command A line for the shell, or only a label if `program` is given.
 */
export async function runCommand(
  { project, journal, worktree, env, signal }: StepContext,
  call: string,
  command: string,
  program?: Program,
): Promise<CommandResult> {
  const outputFile = traceFile(journal.folder, call);
  const started = performance.now();
  const exit = await runLogged({
    plan: { command: program?.command ?? command, args: program?.args ?? [], env, cwd: worktree.path },
    shell: program ? false : (journal.run.settings.shell ?? true),
    uuid: journal.run.uuid,
    outputFile,
    timeoutMs: program?.timeoutMs ?? LIMITS.commandMs,
    signal,
  }).finally(() => journal.secrets.maskFile(outputFile));
  if (exit.code === null) appendFileSync(outputFile, `\nThe command ${exit.description}.\n`);
  return {
    call,
    command,
    passed: exit.code === 0,
    exit_code: exit.code,
    duration_ms: Math.round(performance.now() - started),
    preview: readTraceEnd(journal.folder, call, PREVIEW_BYTES),
    output_file: project.store.relative(outputFile),
  };
}

export function describeFailure({ command, exit_code, preview }: CommandResult, output = preview): string {
  const ending = exit_code === null ? "did not finish" : `exited with code ${exit_code}`;
  return output.trim()
    ? `\`${command}\` ${ending}:\n\n${output.trim()}`
    : `\`${command}\` ${ending} and printed nothing.`;
}
