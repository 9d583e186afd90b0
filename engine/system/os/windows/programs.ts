import { accessSync, statSync } from "node:fs";
import { win32 } from "node:path";
import type { Environment } from "../../environment.ts";
import type { Programs, Wrapper } from "../operating-system.ts";

/** Windows ignores the case of a variable's name, and a plain object doesn't. These are the ones that Vibe reads. */
const READ_BY_VIBE = ["PATH", "PATHEXT", "COMSPEC", "USERPROFILE", "LOCALAPPDATA", "HOME"];
const LONG_PATHS = "core.longpaths";

type IsFile = (path: string) => boolean;

/** git is started dozens of times in a run, and a search costs a look at every folder of the PATH. */
const found = new Map<string, string>();

export const programs: Programs = {
  find: (name, env) => findProgram(name, env, isFile),
  findAll: (name, env) => pathsFor(name, env).filter(isFile),
  startable(command, env) {
    if (/[\\/]/.test(command)) return command;
    const key = `${command}\0${env.PATH}`;
    const known = found.get(key);
    const path = known && isFile(known) ? known : findProgram(command, env, isFile);
    if (path) found.set(key, path);
    // Windows looks for a bare name in the working folder first. Nothing is at this path, so the start fails as it should.
    return path ?? win32.join(process.execPath, command);
  },
  adapt,
  bash: (env) => findGitBash(env, isFile),
  basicShell: { command: "cmd.exe", lineFor: (program, variable, value) => `set ${variable}=${value}&& "${program}"` },
  userShell: (env) => ({
    command: findProgram("pwsh", env, isFile) ?? findProgram("powershell", env, isFile) ?? env.COMSPEC ?? "cmd.exe",
    args: [],
  }),
  typedWord,
  wrapperExtension: ".cmd",
  wrapperText,
  hasShebangs: false,
  python: "python",
};

/** Unlike `which`, it never looks in the working folder, which may be a project's, and it finds app aliases. */
export function findProgram(name: string, env: Environment, exists: IsFile): string | undefined {
  return pathsFor(name, env).find(exists);
}

function pathsFor(name: string, env: Environment): string[] {
  const extensions = (env.PATHEXT ?? ".COM;.EXE;.BAT;.CMD").toLowerCase().split(";").filter(Boolean);
  const names = extensions.includes(win32.extname(name).toLowerCase()) ? [name] : extensions.map((end) => name + end);
  if (/[\\/]/.test(name)) return names;
  const folders = (env.PATH ?? "").split(";").map((folder) => folder.replaceAll('"', ""));
  return folders
    .filter((folder) => win32.isAbsolute(folder))
    .flatMap((folder) => names.map((file) => win32.join(folder, file)));
}

/** The bash on the PATH is WSL's, which runs commands in another system. Git's is in `bin`, beside `cmd` and `mingw64`. */
export function findGitBash(env: Environment, exists: IsFile): string | undefined {
  const git = findProgram("git", env, exists);
  if (!git) return undefined;
  // The last is for Scoop, which puts only a shim on the PATH.
  const roots = ["../..", "../../..", "../../apps/git/current"];
  return roots.map((root) => win32.join(git, root, "bin", "bash.exe")).find(exists);
}

/** An app alias, as `wt.exe` and the Store's `pwsh.exe` are, can be run and reached but not examined. */
function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    try {
      accessSync(path);
      return true;
    } catch {
      return false;
    }
  }
}

/** A worktree's paths are longer than the project's, so every git there, the agent's too, must take long ones. */
function adapt(launched: Environment): Environment {
  const env = Object.fromEntries(
    Object.entries(launched).map(([name, value]) => [
      READ_BY_VIBE.includes(name.toUpperCase()) ? name.toUpperCase() : name,
      value,
    ]),
  );
  const count = Number(env.GIT_CONFIG_COUNT) || 0;
  const isSet = Array.from({ length: count }, (_, index) => env[`GIT_CONFIG_KEY_${index}`]).includes(LONG_PATHS);
  if (isSet) return env;
  const setting = { [`GIT_CONFIG_KEY_${count}`]: LONG_PATHS, [`GIT_CONFIG_VALUE_${count}`]: "true" };
  return { ...env, ...setting, GIT_CONFIG_COUNT: String(count + 1) };
}

/** Double quotes mean the same in cmd.exe and PowerShell, as long as neither finds anything to expand in them. */
function typedWord(word: string): string {
  if (/^[\w+:./-]+$/.test(word)) return word;
  return /["“”„$`%!]|\\$/.test(word) ? powerShellWord(word) : `"${word}"`;
}

/** PowerShell takes curly quotes for quotes too. */
export function powerShellWord(word: string): string {
  return `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
}

function wrapperText({ words, comment, defaults = {}, env = {} }: Wrapper): string {
  const escape = (word: string): string => word.replaceAll("%", "%%");
  return [
    "@echo off",
    ...(comment ? [`rem ${comment}`] : []),
    "setlocal DisableDelayedExpansion",
    // cmd.exe reads each line in the console's code page, and the paths below are UTF-8.
    "chcp 65001 >nul <nul",
    ...Object.entries(defaults).map(([name, value]) => `if not defined ${name} set "${name}=${escape(value)}"`),
    ...Object.entries(env).map(([name, value]) => `set "${name}=${escape(value)}"`),
    `${words.map((word) => `"${escape(word)}"`).join(" ")} %*`,
    "",
  ].join("\r\n");
}
