import { devNull } from "node:os";
import { dirname, join } from "node:path";
import { simpleGit } from "simple-git";
import { messageOf, VibeError } from "../contract/errors.ts";
import type { Environment } from "../system/environment.ts";
import { ownTurn } from "../system/wakeup.ts";

/** On the command line of every git that changes files on Vibe's own behalf. */
export const NO_HOOKS_SETTING = `core.hooksPath=${devNull}`;
/** For git's work on Vibe's own behalf, where the user's hooks have no business. */
export const NO_HOOKS = ["-c", NO_HOOKS_SETTING];
/** Keeps git from starting a background repack that outlives the command. */
export const NO_MAINTENANCE = ["-c", "gc.auto=0", "-c", "maintenance.auto=false"];

/** With `pathspecs` as the input, for lists of any length. */
export const PATHS_FROM_INPUT = ["--pathspec-from-file=-", "--pathspec-file-nul"];

export function pathspecs(paths: string[], magic = "literal"): string {
  return paths.map((path) => `:(${magic})${path}\0`).join("");
}

const OWN_CONFIG_KEYS = ["core.hooksPath", "core.quotePath", "core.safecrlf", "gc.auto", "maintenance.auto"];

export interface GitResult {
  code: number;
  stdout: Buffer;
  stderr: string;
}

interface RunOptions {
  /** The exit codes that are results. Any other throws. */
  expect?: number[];
  input?: string;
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

  async run(args: string[], { expect = [0], input }: RunOptions = {}): Promise<GitResult> {
    // With no optional locks, looking at a repository never gets in the way of the user's own git.
    const env = { ...this.env, GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", LC_MESSAGES: "C", LANGUAGE: "C" };
    let result: GitResult | undefined;
    await ownTurn();
    try {
      await simpleGit({
        baseDir: this.cwd,
        allowEnvironment: Object.keys(env),
        allowConfig: [...OWN_CONFIG_KEYS, ...configKeysIn(env)],
        completion: { onClose: true, onExit: false },
        input: () => input,
        // simple-git's own rule takes a silent failure for a success, so the exit code is judged below.
        errors: (_error, { exitCode, stdOut, stdErr }) => {
          result = { code: exitCode, stdout: Buffer.concat(stdOut), stderr: Buffer.concat(stdErr).toString().trim() };
          return undefined;
        },
      })
        .env(env)
        // simple-git sleeps 50 ms after a command that prints nothing, unless it has seen a data event.
        .outputHandler((_command, stdout) => stdout.once("end", () => stdout.emit("data", Buffer.alloc(0))))
        .raw(args);
    } catch (error) {
      throw new VibeError("git_failed", `git could not run in ${this.cwd}: ${messageOf(error)}`);
    }
    if (result && expect.includes(result.code)) return result;
    if (result?.stderr.includes("spawn git ENOENT")) {
      throw new VibeError("git_failed", "git is not on your PATH. Install git, then try again.");
    }
    const verb = args.find((arg, index) => !arg.startsWith("-") && args[index - 1] !== "-c");
    const ending = result && result.code > 0 ? `exit code ${result.code}` : "it was killed";
    throw new VibeError("git_failed", `git ${verb} failed: ${result?.stderr || ending}`);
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

/** The user's own `GIT_CONFIG_KEY_n`, which simple-git would otherwise warn about. */
function configKeysIn(env: Environment): string[] {
  return Object.entries(env).flatMap(([name, key]) => (name.startsWith("GIT_CONFIG_KEY_") ? [key] : []));
}
