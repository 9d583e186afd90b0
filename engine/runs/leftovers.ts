import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { VibeError } from "../contract/errors.ts";
import type { RunFolder } from "../store/layout.ts";
import { linkStatsOf } from "../system/files.ts";
import type { CommandContext } from "../workflows/work.ts";
import { cleanUp } from "../workspace/clean-up.ts";

export const Prune = z
  .object({
    /** The bytes of traces that an earlier try removed and could not log. */
    freed: z.int().min(0).default(0),
    has_branch: z.boolean().default(false),
  })
  .prefault({});

/** Removes a done run's traces and any worktree or branch that it left. Its log, attachments and refs stay. Safe to repeat. */
export async function removeLeftovers(
  { workspace, log, stop, seeThrough }: CommandContext,
  { freed, has_branch }: z.output<typeof Prune>,
): Promise<void> {
  const { journal, worktree } = workspace;
  const { id, status } = journal.run;
  if (status !== "done") throw new VibeError("wrong_state", `Run ${id} was brought back, and needs its files.`);
  const bytes = freed + (await bytesIn(journal.folder.traces)) + (await bytesIn(worktree.path));
  await stop();
  // First, as keeping the worktree's edits needs room on the disk.
  await removeTraces(journal.folder);
  await seeThrough();
  if (worktree.exists || has_branch) await cleanUp(workspace);
  await log({ type: "pruned", bytes });
}

export function removeTraces({ traces }: RunFolder): Promise<void> {
  return rm(traces, { recursive: true, force: true });
}

/** The size of a file, or of all the files in a folder. Links are not followed. */
export async function bytesIn(path: string): Promise<number> {
  const stats = linkStatsOf(path);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  let bytes = 0;
  for (const name of await readdir(path)) bytes += await bytesIn(join(path, name));
  return bytes;
}
