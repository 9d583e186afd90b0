import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Readable, type Writable } from "node:stream";
import { messageOf, systemCode, VibeError } from "../contract/errors.ts";
import type { Environment } from "../system/environment.ts";
import { system } from "../system/os/index.ts";
import { ownTurn } from "../system/wakeup.ts";

/** On the command line of every git that changes files on Vibe's own behalf. */
export const NO_HOOKS_SETTING = `core.hooksPath=${system.files.nowhere}`;
/** For git's work on Vibe's own behalf, where the user's hooks have no business. */
export const NO_HOOKS = ["-c", NO_HOOKS_SETTING];
/** Keeps git from starting a background repack that outlives the command. */
export const NO_MAINTENANCE = ["-c", "gc.auto=0", "-c", "maintenance.auto=false"];

/** With `pathspecs` as the input, for lists of any length. */
export const PATHS_FROM_INPUT = ["--pathspec-from-file=-", "--pathspec-file-nul"];

export function pathspecs(paths: string[], magic = "literal"): string {
  return paths.map((path) => `:(${magic})${path}\0`).join("");
}

const KILLED = -1;
/** Without the developer tools, a Mac's git only says this. It exits with 1, which would pass for an answer. */
const APPLES_STUB = /^(xcode-select: note: no developer tools|xcrun: error: invalid active developer path)/i;

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
}

interface RunOptions {
  /** The exit codes that are results. Any other throws. */
  expect?: number[];
  input?: string | Buffer | Readable;
  /** Gets the output in place of the result, and is ended. */
  output?: Writable;
}

/** Runs git in one folder. */
export class Git {
  readonly cwd: string;
  readonly env: Environment;

  constructor(cwd: string, env: Environment) {
    this.cwd = cwd;
    this.env = env;
  }

  /** In a repository inside this one. The ceiling keeps git from taking a broken one for part of this one. */
  inside(path: string): Git {
    const { GIT_INDEX_FILE: _index, ...env } = this.env;
    const cwd = join(this.cwd, path);
    return new Git(cwd, { ...env, GIT_CEILING_DIRECTORIES: dirname(cwd) });
  }

  with(env: Environment): Git {
    return new Git(this.cwd, { ...this.env, ...env });
  }

  without(variable: string): Git {
    const { [variable]: _value, ...env } = this.env;
    return new Git(this.cwd, env);
  }

  async run(args: string[], { expect = [0], ...streams }: RunOptions = {}): Promise<GitResult> {
    // With no optional locks, looking at a repository never gets in the way of the user's own git.
    const env = { ...this.env, GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", LC_MESSAGES: "C", LANGUAGE: "C" };
    await ownTurn();
    const result = await spawnGit(args, this.cwd, env, streams).catch((error: unknown) => {
      // The system gives the same code for a missing program and a missing folder.
      const isMissing = systemCode(error) === "ENOENT";
      if (isMissing && existsSync(this.cwd))
        throw new VibeError("git_failed", "git is not on your PATH. Install git, then try again.");
      const cause = isMissing ? "the folder does not exist." : messageOf(error);
      throw new VibeError("git_failed", `git could not run in ${this.cwd}: ${cause}`);
    });
    if (result.code !== 0 && APPLES_STUB.test(result.stderr))
      throw new VibeError("git_failed", "git is not installed. Run `xcode-select --install`, then try again.");
    if (expect.includes(result.code)) return result;
    const verb = args.find((arg, index) => !arg.startsWith("-") && args[index - 1] !== "-c");
    const ending = result.code === KILLED ? "it was killed" : `exit code ${result.code}`;
    throw new VibeError("git_failed", `git ${verb} failed: ${result.stderr || ending}`);
  }

  /** The output without its last line break. */
  async text(args: string[], options?: RunOptions): Promise<string> {
    return (await this.run(args, options)).stdout.toString().replace(/\n$/, "");
  }

  /** The fields of a command that was given `-z`. */
  async fields(args: string[], options?: RunOptions): Promise<string[]> {
    return (await this.run(args, options)).stdout.toString().split("\0").slice(0, -1);
  }

  /** The lines that aren't empty. */
  async lines(args: string[], options?: RunOptions): Promise<string[]> {
    return (await this.text(args, options)).split("\n").filter(Boolean);
  }

  /** For a command that answers yes with 0 and no with 1. */
  async test(args: string[]): Promise<boolean> {
    return (await this.run(args, { expect: [0, 1] })).code === 0;
  }
}

/** A run calls git dozens of times, so this does no more than it must. */
async function spawnGit(
  args: string[],
  cwd: string,
  env: Environment,
  { input, output }: RunOptions,
): Promise<GitResult> {
  const stdin = input === undefined ? "ignore" : "pipe";
  const child = spawn(system.programs.startable("git", env), args, {
    cwd,
    env,
    stdio: [stdin, "pipe", "pipe"],
    windowsHide: true,
  });
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  if (output) child.stdout?.pipe(output).once("close", () => child.stdout?.destroy());
  else child.stdout?.on("data", (chunk: Buffer) => stdout.push(chunk));
  child.stderr?.on("data", (chunk: Buffer) => stderr.push(chunk));
  // git may end before it has read everything, and its exit code then says why.
  child.stdin?.on("error", () => {});
  if (input instanceof Readable && child.stdin) input.once("close", () => child.stdin?.end()).pipe(child.stdin);
  else child.stdin?.end(input);
  const [code] = (await once(child, "close")) as [number | null];
  return { code: code ?? KILLED, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString().trim() };
}
