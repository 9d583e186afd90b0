import { resolve } from "node:path";
import { VibeError } from "../engine/contract/errors.ts";
import { withCommand, type Remedy } from "../engine/contract/remedies.ts";
import type { Seam } from "../engine/contract/seam.ts";
import type { AgentCatalog } from "../engine/host/agent-catalog.ts";
import { findProject, hasRuns, type Place } from "../engine/host/find-project.ts";
import type { Host } from "../engine/host/host.ts";
import type { HostedProject } from "../engine/host/hosted-project.ts";
import { provideCommand, type Installation } from "../engine/host/own-command.ts";
import { dataDirOf, userEnvironment } from "../engine/system/environment.ts";
import { realPathOf } from "../engine/system/files.ts";
import { system } from "../engine/system/os/index.ts";
import { Signals } from "./signals.ts";
import { print, printJson } from "./terminal/print.ts";

/** What every command shares: the global flags, the signals, and the engine, which is loaded on first use. */
export class Context {
  readonly signals = new Signals();
  json: boolean;
  /** What `-C` gave. */
  folder: string | undefined;
  /** The name of the command, once it is known. */
  command: string | undefined;
  #installation: Installation | undefined;
  #host: Promise<Host> | undefined;
  readonly #places = new Map<string, Place>();

  constructor(args: string[]) {
    // Known before the arguments are parsed, so that a mistake in them is reported as JSON too.
    const end = args.indexOf("--");
    this.json = args.slice(0, end === -1 ? undefined : end).includes("--json");
  }

  /** Vibe sets VIBE_RUN for agents and their commands, which must not answer approvals. */
  get insideRun(): boolean {
    return Boolean(process.env.VIBE_RUN);
  }

  /** Whether a person can be asked a question. `--file -` uses stdin up. */
  get interactive(): boolean {
    return process.stdout.isTTY && process.stdin.isTTY && process.stdin.readable && !this.json && !this.insideRun;
  }

  host(): Promise<Host> {
    this.#host ??= import("../engine/host/host.ts").then(({ Host }) => {
      this.#install();
      return new Host(process.env);
    });
    return this.#host;
  }

  /** The user's agents, which need no project. */
  async catalog(): Promise<Pick<AgentCatalog, "call">> {
    const { catalog } = await this.host();
    return { call: (name, input) => catalog.call(name, input, this.insideRun) };
  }

  async project(): Promise<HostedProject> {
    const [host, place] = await Promise.all([this.host(), this.#place()]);
    return host.enter(place);
  }

  /** For a command that needs no host where there are none. It loads none of the engine. */
  async hasRuns(): Promise<boolean> {
    return hasRuns((await this.#place()).root);
  }

  async seam(): Promise<Seam> {
    return (await this.project()).seam("cli", this.insideRun);
  }

  /** Prints the value with `--json`, and otherwise the lines. */
  output(value: unknown, lines: () => string[]): void {
    if (this.json) printJson(value);
    else print(lines());
  }

  /** A command for the user to type next, which works from the folder that this one was typed in. */
  suggest(words: string): string {
    return this.folder === undefined ? `vibe ${words}` : `vibe -C ${system.programs.typedWord(this.folder)} ${words}`;
  }

  /** A message, with its remedy as a command. */
  withRemedy(problem: { message: string; remedy?: Remedy }): string {
    return withCommand(problem, (words) => this.suggest(words.map(system.programs.typedWord).join(" ")));
  }

  usageError(problem: string): VibeError {
    const sentence = problem.replace(/^error: /, "").replace(/\n\((.*)\)$/, ". $1");
    const help = ["vibe", this.command, "--help"].filter(Boolean).join(" ");
    const message = `${sentence.charAt(0).toUpperCase()}${sentence.slice(1)}${/[.?]$/.test(sentence) ? "" : "."}`;
    return new VibeError("invalid_input", `${message} See "${help}".`);
  }

  async close(): Promise<void> {
    await (await this.#host)?.close();
  }

  /** Where this command runs. The first look also points the stable command at this copy of Vibe. */
  #install(): Installation {
    if (this.#installation) return this.#installation;
    const env = userEnvironment(process.env);
    this.#installation = { env, dataDir: realPathOf(dataDirOf(env)), programs: import.meta.dirname };
    provideCommand(this.#installation);
    return this.#installation;
  }

  async #place(): Promise<Place> {
    const path = resolve(this.folder ?? ".");
    const { env, dataDir } = this.#install();
    const place = this.#places.get(path) ?? (await findProject(path, env, dataDir));
    this.#places.set(path, place);
    return place;
  }
}
