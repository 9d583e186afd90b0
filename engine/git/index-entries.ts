import { join } from "node:path";
import { linkStatsOf } from "../system/files.ts";
import type { Git } from "./git.ts";

export interface IndexEntry {
  path: string;
  mode: string;
  id: string;
  /** Marked `assume-unchanged` or `skip-worktree`, so git doesn't look at the file. */
  isHidden: boolean;
}

export async function indexEntries(git: Git): Promise<IndexEntry[]> {
  return (await git.fields(["ls-files", "-z", "-v", "--stage"])).map((line) => {
    const tab = line.indexOf("\t");
    const [tag = "", mode = "", id = ""] = line.slice(0, tab).split(" ");
    return { path: line.slice(tab + 1), mode, id, isHidden: tag !== "H" && tag !== "M" };
  });
}

/** By path, the id that git would give each of these that is a plain file. Nothing is stored. */
export async function idsOfFiles(git: Git, paths: string[], options: string[] = []): Promise<Map<string, string>> {
  const files = paths.filter((path) => linkStatsOf(join(git.cwd, path))?.isFile());
  if (files.length === 0) return new Map();
  const input = files.map((path) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`).join("");
  const ids = await git.lines(["hash-object", ...options, "--stdin-paths"], { input });
  return new Map(files.map((path, index) => [path, ids[index] ?? ""]));
}

/** Tracked files that match a glob, or lie in a folder that it names. */
export function listTracked(git: Git, glob: string): Promise<string[]> {
  return git.fields(["ls-files", "-z", "--", `:(glob)${glob}`]);
}
