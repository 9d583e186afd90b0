import { existsSync, lstatSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { VibeError } from "../../contract/errors.ts";
import { ifExists } from "../../system/files.ts";
import type { CommandContext } from "../command-context.ts";
import type { HeldRun } from "../held-run.ts";
import { cleanUp, KEPT_REFS } from "../steps/clean-up.ts";
import { keepUnder } from "./keep.ts";

/** Removes a done run's traces and any worktree that it left. Its log, attachments and refs stay. Safe to repeat. */
export async function removeLeftovers(context: CommandContext): Promise<void> {
  const { journal, worktree, log } = context;
  const { id, status } = journal.run;
  if (status !== "done") throw new VibeError("wrong_state", `Run ${id} was brought back, and needs its files.`);
  const bytes = (await bytesIn(journal.folder.traces)) + (await bytesIn(worktree.path));
  if (existsSync(worktree.path)) await removeWorktree(context);
  await rm(journal.folder.traces, { recursive: true, force: true });
  await log({ type: "pruned", bytes });
}

async function removeWorktree(held: HeldRun): Promise<void> {
  const { journal, worktree } = held;
  const { id, uuid } = journal.run;
  await worktree.repair();
  // Somebody may have worked there since the run's own work was kept.
  await keepUnder(held, `${KEPT_REFS}${id}-${uuid}-leftover`);
  await cleanUp(held);
}

/** The size of a file, or of all the files in a folder. Links are not followed. */
export async function bytesIn(path: string): Promise<number> {
  const stats = ifExists(() => lstatSync(path));
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  let bytes = 0;
  for (const name of await readdir(path)) bytes += await bytesIn(join(path, name));
  return bytes;
}
