// Any host can ask a run's forge. The run's owner hears of it only if something has changed.
import { setTimeout as sleep } from "node:timers/promises";
import { VibeError } from "../contract/errors.ts";
import { refuseLaterRun } from "../contract/later.ts";
import type { Run } from "../contract/run.ts";
import { waking } from "../contract/waking.ts";
import { ForgeError } from "../forges/forge.ts";
import { refuseForeignRun } from "../runs/foreign.ts";
import type { RunManager } from "../runs/run-manager.ts";
import { tryClaim, type Claim } from "../store/claim.ts";
import type { RunFolder } from "../store/layout.ts";
import { look } from "../workflows/common/look.ts";
import { hasNews } from "../workflows/common/sighting.ts";

const POLL_MS = 50;
const CLAIM_WAIT_MS = 2 * 60_000;
const ATTEMPTS = 3;

interface Visit {
  folder: RunFolder;
  run: Run;
  /** Asks the forge, and gives the run once it knows the answer. */
  sync: () => Promise<Run>;
}

export function syncRun(runs: RunManager, ref: string, by: string): Promise<Run> {
  return withForge(runs, ref, by, ({ sync }) => sync());
}

/** One process at a time talks to a run's forge, so that two can't post the same reply. */
export async function withForge(
  runs: RunManager,
  ref: string,
  by: string,
  work: (visit: Visit) => Promise<Run>,
): Promise<Run> {
  const { folder, run: before } = await runs.find(ref);
  refuseLaterRun(before);
  folder.refuseLinks();
  await refuseForeignRun(runs.project.git, folder);
  const claim = await claimAsking(folder, runs.closing);
  try {
    const { run } = await runs.find(folder);
    return await work({ folder, run, sync: () => ask(runs, folder, by, ATTEMPTS) });
  } finally {
    claim.release();
  }
}

/** For what can't be done on an old answer. */
export function requireAnswer(run: Run): Run {
  if (run.pull_request?.trouble) throw new ForgeError(run.pull_request.trouble);
  return run;
}

async function ask(runs: RunManager, folder: RunFolder, by: string, attempts: number): Promise<Run> {
  const { run } = await runs.find(folder);
  const sighting = await look(runs.project, { folder, run, signal: runs.closing });
  if (!hasNews(run, sighting) && waking(run).length === 0) return (await runs.find(folder)).run;
  return runs
    .command(folder, { name: "sync", input: sighting, by }, false, { isUntracked: true })
    .catch((error: unknown) => {
      if (VibeError.from(error).code !== "already_decided" || attempts === 1) throw error;
      return ask(runs, folder, by, attempts - 1);
    });
}

async function claimAsking(folder: RunFolder, signal: AbortSignal): Promise<Claim> {
  for (
    const deadline = Date.now() + CLAIM_WAIT_MS;
    Date.now() < deadline;
    await sleep(POLL_MS, undefined, { signal })
  ) {
    const claim = tryClaim(folder.asking);
    if (claim) return claim;
  }
  throw new VibeError(
    "owner_unresponsive",
    `Another process is asking the forge about ${folder.id}. If it is suspended, wake it.`,
  );
}
