import { VibeError } from "../contract/errors.ts";
import type { Git } from "../git/git.ts";
import { isTracked } from "../git/repository.ts";
import type { RunFolder } from "../store/layout.ts";

/** A log that came with the repository holds somebody else's commands and permissions. */
export async function refuseForeignRun(git: Git, folder: RunFolder): Promise<void> {
  if (!(await isTracked(git, folder.store.relative(folder.log)))) return;
  const advice = `If it is yours, run "git rm -r --cached .vibe/tasks" and try again.`;
  throw new VibeError("forbidden", `Run ${folder.id} is committed to this repository, so Vibe won't run it. ${advice}`);
}
