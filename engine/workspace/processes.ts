import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { EventOf } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import type { Run } from "../contract/run.ts";
import { readTraceEnd, traceFile } from "../store/traces.ts";
import type { Environment } from "../system/environment.ts";
import type { Exit } from "../system/supervisor.ts";
import { portForCommand } from "./port.ts";
import { localVenue, type Ground } from "./venue.ts";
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

/** Starts programs on a run's files, with their whole output in its trace store. None outlives the signal. */
export class Processes {
  readonly #workspace: Workspace;
  readonly #signal: AbortSignal;
  readonly #guise: Pick<Run, "id" | "port"> | undefined;

  /** @param guise What its programs are told of their run, if that is not to be the truth. */
  constructor(workspace: Workspace, signal: AbortSignal, guise?: Pick<Run, "id" | "port">) {
    this.#workspace = workspace;
    this.#signal = signal;
    this.#guise = guise;
  }

  /**
   * Runs a command as a call of the run, and gives the fields of the event that ends it.
   *
   * @param command A line for the run's shell, or only a label if `program` names one.
   */
  async call(call: string, command: string, program: Partial<Program> = {}): Promise<CommandResult> {
    const { folder, run } = this.#workspace.journal;
    const outputFile = traceFile(folder, call);
    const started = performance.now();
    const exit = await this.#run(
      { command, args: [], ...program },
      !program.command && (run.settings.shell ?? true),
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

  /** For the user's own tools, such as `git push`, which run on this machine whatever the run's runner. */
  get here(): Processes {
    const { git, worktree } = this.#workspace;
    const venue = localVenue({ root: git.cwd, env: git.env }, worktree);
    return new Processes({ ...this.#workspace, venue }, this.#signal, this.#guise);
  }

  /** Gets the venue ready for programs. The wait for it is no part of any call. */
  enter(): Promise<Ground> {
    return this.#workspace.venue.enter(this.#signal);
  }

  /** Runs a program `here` that the log doesn't mention, and gives all that it printed. */
  async read(program: Program, traceName: string): Promise<{ exit: Exit; output: string }> {
    const outputFile = join(this.#workspace.journal.folder.traces, traceName);
    const exit = await this.here.#run(program, false, outputFile);
    return { exit, output: readFileSync(outputFile, "utf8") };
  }

  async #run({ command, args, env, timeoutMs }: Program, shell: string | boolean, outputFile: string): Promise<Exit> {
    const { journal } = this.#workspace;
    const ground = await this.enter();
    const run = this.#guise ?? { id: journal.run.id, port: await portForCommand(journal.run) };
    return ground
      .run({
        plan: { command, args, env: { ...ground.environmentFor(run), ...env }, cwd: ground.cwd },
        shell,
        uuid: journal.run.uuid,
        outputFile,
        timeoutMs: timeoutMs ?? LIMITS.commandMs,
        signal: this.#signal,
      })
      .finally(() => journal.secrets.maskFile(outputFile));
  }
}

export function describeFailure({ command, exit_code, preview }: CommandResult, output = preview): string {
  const ending = exit_code === null ? "did not finish" : `exited with code ${exit_code}`;
  return output.trim()
    ? `\`${command}\` ${ending}:\n\n${output.trim()}`
    : `\`${command}\` ${ending} and printed nothing.`;
}
