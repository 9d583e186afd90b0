import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { VibeError } from "../contract/errors.ts";
import { fold, FOLD_VERSION, foldedRunSchema } from "../contract/fold.ts";
import { lenient } from "../contract/lenient.ts";
import type { Run } from "../contract/run.ts";
import { UNHURRIED, warmingUp } from "../contract/warm-up.ts";
import { ifExists, linkStatsOf, parseJson } from "../system/files.ts";
import { holderOf } from "./claim.ts";
import type { RunFolder } from "./layout.ts";
import { LogReader } from "./log-reader.ts";

/** A list checks a snapshot for every run. */
const snapshotSchema = warmingUp(50, () => lenient(foldedRunSchema()));

function isSnapshot(value: unknown): value is Run {
  return z.validate(snapshotSchema(), value, UNHURRIED);
}

/**
 * The fold of a run's log. It costs one small read and a `stat` when `run.json` is current; otherwise only what the
 * snapshot lacks is folded. Undefined if the run has no event yet.
 */
export async function loadRun(folder: RunFolder): Promise<Run | undefined> {
  const snapshot = readSnapshot(folder);
  const log = linkStatsOf(folder.log);
  if (!log && !snapshot) return undefined;
  if (!log?.isFile()) throw new VibeError("damaged", `${folder.log} is missing or is not a file. ${adviceFor(folder)}`);

  const bytes = snapshot?.log_bytes ?? Infinity;
  let run =
    snapshot?.fold_version === FOLD_VERSION && snapshot.id === folder.id && bytes <= log.size ? snapshot : undefined;
  if (run && bytes === log.size) return run;

  const reader = new LogReader(folder, run && { bytes, seq: run.seq });
  for await (const batch of reader.read()) {
    const first = batch[0]?.event;
    if (!run && (first?.type !== "run_created" || first.run !== folder.id)) {
      throw new VibeError("damaged", `The first line of ${folder.log} is damaged. ${adviceFor(folder)}`);
    }
    run = fold(batch, run);
  }
  if (!run) return undefined;
  run = { ...run, log_bytes: reader.bytes };
  if (!holderOf(folder.claims)) saveSnapshot(folder, run);
  return run;
}

/** The value is passed on as it was read: parsing would copy it, which costs more than the check. */
function readSnapshot(folder: RunFolder): Run | undefined {
  const value = ifExists(() => parseJson(readFileSync(folder.snapshot, "utf8")));
  return value !== undefined && isSnapshot(value) ? value : undefined;
}

function adviceFor(folder: RunFolder): string {
  return `Restore it, or remove its folder. Any work is on the branch vibe/${folder.id}-${folder.slug}.`;
}

/** The snapshot is a cache of the log, so it isn't synced, and failing to write it harms nothing. */
export function saveSnapshot(folder: RunFolder, run: Run): void {
  // It is written after every batch of events, so this does without a library's care for modes, links and signals.
  const partial = `${folder.snapshot}.${process.pid}`;
  try {
    folder.refuseLinks();
    try {
      writeFileSync(partial, `${JSON.stringify(run, null, 2)}\n`, { flag: "wx" });
      renameSync(partial, folder.snapshot);
    } catch {
      rmSync(partial, { force: true });
    }
  } catch {
    // The next reader folds the log.
  }
}

/** Tells every project feed, in any process, to look at the run again. */
export function announceChange({ store, id }: RunFolder): void {
  const file = join(store.changes, id);
  try {
    rmSync(file, { force: true });
    writeFileSync(file, "", { flag: "wx" });
  } catch {
    // Feeds also look at active runs on a timer.
  }
}
