import { lstatSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { VibeError } from "../../contract/errors.ts";
import { tipOf } from "../../git/repository.ts";
import { ifExists } from "../../system/files.ts";
import type { CommandContext } from "../command-context.ts";
import { cleanUp } from "../steps/clean-up.ts";

/** Removes a done run's traces and any worktree that it left. Its log, attachments and refs stay. Safe to repeat. */
export async function removeLeftovers(context: CommandContext): Promise<void> {
  const { journal, git, worktree, log } = context;
  const { id, status } = journal.run;
  if (status !== "done") throw new VibeError("wrong_state", `Run ${id} was brought back, and needs its files.`);
  const bytes = (await bytesIn(journal.folder.traces)) + (await bytesIn(worktree.path));
  if (worktree.exists || (await tipOf(git, worktree.branch))) await cleanUp(context);
  await rm(journal.folder.traces, { recursive: true, force: true });
  await log({ type: "pruned", bytes });
}

/** The size of a file, or of all the files in a folder. Links are not followed. */
export async function bytesIn(path: string): Promise<number> {
  const stats = ifExists(() => lstatSync(path));
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  let bytes = 0;
  for (const name of await readdir(path)) bytes += await bytesIn(join(path, name));
  return bytes;
}
