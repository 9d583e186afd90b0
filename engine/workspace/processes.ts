import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { EventOf } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import { readTraceEnd, traceFile } from "../store/traces.ts";
import type { Environment } from "../system/environment.ts";
import { runLogged, type Exit } from "../system/supervisor.ts";
import type { Workspace } from "./workspace.ts";

const PREVIEW_BYTES = 2000;

export type CommandResult = Omit<EventOf<"setup_finished">, "type" | "run" | "request">;

export interface Program {
  command: string;
  args: string[];
  /** Added to the run's environment. */
  env?: Environment;
  timeoutMs?: number;
}

/** Starts programs in a run's worktree, with their whole output in its trace store. None outlives the signal. */
export class Processes {
  readonly #workspace: Workspace;
  readonly #env: Environment;
  readonly #signal: AbortSignal;

  constructor(workspace: Workspace, env: Environment, signal: AbortSignal) {
    this.#workspace = workspace;
    this.#env = env;
    this.#signal = signal;
  }

  /**
   * Runs a command as a call of the run, and gives the fields of the event that ends it.
   *
   * @param command A line for the run's shell, or only a label if `program` is given.
   */
  async call(call: string, command: string, program?: Program): Promise<CommandResult> {
    const { folder, run } = this.#workspace.journal;
    const outputFile = traceFile(folder, call);
    const started = performance.now();
    const exit = await this.#run(
      program ?? { command, args: [] },
      !program && (run.settings.shell ?? true),
      outputFile,
    );
    if (exit.code === null) appendFileSync(outputFile, `\nThe command ${exit.description}.\n`);
    return {
      call,
      command,
      passed: exit.code === 0,
      exit_code: exit.code,
      duration_ms: Math.round(performance.now() - started),
      preview: readTraceEnd(folder, call, PREVIEW_BYTES),
      output_file: folder.store.relative(outputFile),
    };
  }

  /** Runs a program that the log doesn't mention, and gives all that it printed. */
  async read(program: Program, traceName: string): Promise<{ exit: Exit; output: string }> {
    const outputFile = join(this.#workspace.journal.folder.traces, traceName);
    const exit = await this.#run(program, false, outputFile);
    return { exit, output: readFileSync(outputFile, "utf8") };
  }

  #run({ command, args, env, timeoutMs }: Program, shell: string | boolean, outputFile: string): Promise<Exit> {
    const { journal, worktree } = this.#workspace;
    return runLogged({
      plan: { command, args, env: { ...this.#env, ...env }, cwd: worktree.path },
      shell,
      uuid: journal.run.uuid,
      outputFile,
      timeoutMs: timeoutMs ?? LIMITS.commandMs,
      signal: this.#signal,
    }).finally(() => journal.secrets.maskFile(outputFile));
  }
}

export function describeFailure({ command, exit_code, preview }: CommandResult, output = preview): string {
  const ending = exit_code === null ? "did not finish" : `exited with code ${exit_code}`;
  return output.trim()
    ? `\`${command}\` ${ending}:\n\n${output.trim()}`
    : `\`${command}\` ${ending} and printed nothing.`;
}
