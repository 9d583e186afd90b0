import { relative, resolve, sep } from "node:path";
import type { Permissions } from "../contract/settings.ts";
import { isInside, linkStatsOf, realPathOf } from "../system/files.ts";

const CHANGING_KINDS = new Set(["edit", "delete", "move"]);
const FILE_KINDS = new Set(["read", "search", ...CHANGING_KINDS]);

export interface Request {
  kind: string;
  command: string | undefined;
  /** As the agent wrote them. */
  paths: string[];
  /** Those that a command is to run in. */
  folders?: string[];
}

export interface Policy {
  permissions: Permissions;
  worktree: string;
  /** Whether the user always allows a command. */
  isAllowed: (command: string) => boolean;
  /** The commands that Vibe will run there anyway. */
  checks: string[];
}

/** @param kind ACP's kind of tool. */
export function changesFiles(kind: string): boolean {
  return CHANGING_KINDS.has(kind);
}

/** Why a request is allowed without asking, or undefined if a person must answer it. */
export function reasonToAllow({ kind, command, paths, folders = [] }: Request, policy: Policy): string | undefined {
  if (policy.permissions === "all") return "This run allows everything.";
  if (command !== undefined && policy.isAllowed(command)) return "You always allow this command here.";
  const isCheck = command !== undefined && policy.checks.includes(command.trim());
  if (policy.permissions === "edits" && isCheck && folders.every((folder) => staysInside(policy.worktree, folder)))
    return "It is one of this run's checks.";
  const isFileWork = policy.permissions === "edits" && FILE_KINDS.has(kind) && paths.length > 0;
  return isFileWork && paths.every((path) => staysInside(policy.worktree, path))
    ? "This run allows reads and edits in its worktree."
    : undefined;
}

function staysInside(worktree: string, path: string): boolean {
  // Where these lead depends on who expands them, and on the links along the way.
  if (path.startsWith("~") || path.split(/[\\/]/).includes("..")) return false;
  try {
    const real = realPathOf(resolve(worktree, path));
    // A link that is left after resolving points at nothing yet, and a write would create its target.
    if (!isInside(worktree, real) || linkStatsOf(real)?.isSymbolicLink()) return false;
    return !relative(worktree, real).toLowerCase().split(sep).includes(".git");
  } catch {
    return false;
  }
}
