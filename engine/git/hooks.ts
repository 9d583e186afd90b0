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

/** The options with which git finds a hook from the worktree. Undefined if there is no such hook. */
export async function findHook(project: Git, worktree: Worktree, name: string): Promise<string[] | undefined> {
  const own = resolve(worktree.path, await worktree.git.text(["rev-parse", "--git-path", "hooks"]));
  const substitute = existsSync(own) ? undefined : (await missingHooks(project, worktree))?.substitute;
  try {
    accessSync(join(substitute ?? own, name), constants.X_OK);
  } catch {
    return undefined;
  }
  return withHooksIn(substitute);
}

/** The arguments with which git runs the post-checkout hook as `git worktree add` would, if there is one. */
export async function checkoutHookOf(
  project: Git,
  worktree: Worktree,
): Promise<{ options: string[]; args: string[] } | undefined> {
  const options = await findHook(project, worktree, "post-checkout");
  if (!options) return undefined;
  const head = await worktree.git.text(["rev-parse", "HEAD"]);
  return { options, args: ["hook", "run", "post-checkout", "--", "0".repeat(head.length), head, "1"] };
}
