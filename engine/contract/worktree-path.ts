import { z } from "zod";
import { LIMITS } from "./limits.ts";

/** macOS leaves these out when it compares names. */
const IGNORABLE = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;

/** Whether any file system would take this name for `.git`. Windows drops a name's last dots, and has short names. */
export function isDotGit(name: string): boolean {
  return /^(\.git|git~1)[. ]*(:.*)?$/is.test(name.replace(IGNORABLE, ""));
}

/** Windows also parts names with a backslash. */
function namesIn(path: string): string[] {
  return path.split(/[/\\]/);
}

function staysInside(path: string): boolean {
  const isPlain = path.split("/").every((name) => name !== "" && name !== ".");
  return isPlain && !namesIn(path).includes("..") && !/^(\\|[a-z]:[/\\])|\0/i.test(path);
}

/** A path as git writes it, which by its spelling stays in the worktree. Only the disk can tell whether it has a link. */
export const WorktreePath = z
  .string()
  .max(LIMITS.entryChars)
  .refine(staysInside, 'Give a path from the top of the worktree, such as src/app.ts, with no "..".')
  .refine((path) => !namesIn(path).some(isDotGit), "What is in .git is git's own. Name a file of the project.");
