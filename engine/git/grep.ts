import { spawn } from "node:child_process";
import { once } from "node:events";
import { VibeError } from "../contract/errors.ts";
import type { Match } from "../contract/file-operations.ts";
import { system } from "../system/os/index.ts";
import type { Git } from "./git.ts";

/** One line of a minified file can be of any length. */
const MOST_OUTPUT_CHARS = 32 * 1024 * 1024;
const FORMAT = ["-z", "-I", "--line-number", "--no-column", "--no-color", "--full-name", "--no-recurse-submodules"];

interface Search {
  text: string;
  ignoresCase: boolean;
  path?: string;
  most: number;
}

/**
 * The first lines of a tree's or a commit's files that hold a text. git is stopped once there are enough, since a common
 * letter would have it print the whole project.
 */
export async function grep(git: Git, files: string, search: Search): Promise<{ matches: Match[]; more: boolean }> {
  const { text, ignoresCase, path, most } = search;
  const pattern = [...(ignoresCase ? ["--ignore-case"] : []), "--fixed-strings", "-e", text];
  const args = ["--literal-pathspecs", "grep", ...FORMAT, ...pattern, files, "--", ...(path ? [path] : [])];
  const child = spawn(system.programs.startable("git", git.env), args, {
    cwd: git.cwd,
    env: git.env,
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  let [output, errors, fields] = ["", "", 0];
  // Each match has two NULs, and only the start of another shows that it is whole.
  const isEnough = (): boolean => fields > most * 2 || output.length > MOST_OUTPUT_CHARS;
  child.stderr.setEncoding("utf8").on("data", (chunk: string) => (errors += chunk));
  child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
    if (isEnough()) return;
    output += chunk;
    fields += chunk.split("\0").length - 1;
    if (isEnough()) child.kill();
  });
  const [code] = (await once(child, "close")) as [number | null];
  if (!isEnough() && code !== 0 && code !== 1) throw new VibeError("git_failed", `git grep failed: ${errors.trim()}`);
  const matches = [...output.matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n/gy)].slice(0, most);
  return {
    matches: matches.map(([, name = "", line, whole = ""]) => ({
      path: name.slice(files.length + 1),
      line: Number(line),
      text: whole,
    })),
    more: isEnough(),
  };
}
