import { accessSync, constants, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Git } from "./git.ts";
import type { Worktree } from "./worktree.ts";

export interface MissingHooks {
  configured: string;
  /** The same folder in the user's checkout, if it is there. */
  substitute: string | undefined;
}

/** A hooks folder that is ignored, as Husky's is, isn't in a new worktree, and git would skip it without a word. */
export async function missingHooks(project: Git, worktree: Worktree): Promise<MissingHooks | undefined> {
  const configured = await worktree.git.text(["config", "--path", "--get", "core.hooksPath"], { expect: [0, 1] });
  if (configured === "" || existsSync(resolve(worktree.path, configured))) return undefined;
  const substitute = resolve(project.cwd, configured);
  return { configured, substitute: existsSync(substitute) ? substitute : undefined };
}

export function withHooksIn(folder: string | undefined): string[] {
  return folder ? ["-c", `core.hooksPath=${folder}`] : [];
}

/** The arguments with which git runs the post-checkout hook as `git worktree add` would, if there is one. */
export async function checkoutHookOf(project: Git, worktree: Worktree): Promise<string[] | undefined> {
  const [folder = "", head = ""] = await worktree.git.lines(["rev-parse", "--git-path", "hooks", "HEAD"]);
  const own = resolve(worktree.path, folder);
  const substitute = existsSync(own) ? undefined : (await missingHooks(project, worktree))?.substitute;
  try {
    accessSync(join(substitute ?? own, "post-checkout"), constants.X_OK);
  } catch {
    return undefined;
  }
  return [...withHooksIn(substitute), "hook", "run", "post-checkout", "--", "0".repeat(head.length), head, "1"];
}
