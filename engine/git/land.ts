import { NO_HOOKS, NO_MAINTENANCE } from "./git.ts";
import { withHooksIn } from "./hooks.ts";
import type { Worktree } from "./worktree.ts";

export function trailerOf(uuid: string): string {
  return `Vibe-Run: ${uuid}`;
}

/** Detaches the worktree's HEAD at the base, so that the next commit there is the whole run squashed. */
export async function detachAt(worktree: Worktree, commit: string): Promise<void> {
  await worktree.git.run([...NO_HOOKS, "update-ref", "--no-deref", "HEAD", commit]);
}

/** The arguments of a commit with the user's identity, hooks and signing. */
export function squashArguments(messageFile: string, hooksFolder: string | undefined): string[] {
  return [
    ...withHooksIn(hooksFolder),
    ...NO_MAINTENANCE,
    "commit",
    "--quiet",
    "--cleanup=whitespace",
    "--file",
    messageFile,
  ];
}
