// What a run's owner does about its services, whichever hosts have them.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Service } from "../../contract/services.ts";
import { holderOf } from "../../store/claim.ts";
import type { Journal } from "../../store/journal.ts";
import { claimsOf, endLost, endOf, forgetClaims, killServices, lostServices } from "./marks.ts";

/** A host whose processes can't be seen from here stops them itself, once the log no longer has its service. */
const LET_GO_MS = 3000;
const POLL_MS = 10;

export async function logLostServices(journal: Journal): Promise<void> {
  const { folder, run } = journal;
  const lost = lostServices(folder, run);
  if (lost.length === 0) return;
  await journal.write(...(await endLost(folder, run, lost)));
  for (const { id } of lost) forgetClaims(folder, id);
}

/** Before a worktree is removed or made again. */
export async function stopServices(journal: Journal, reason: string): Promise<void> {
  const { folder, run } = journal;
  if (!existsSync(folder.services)) return;
  // First, or their hosts' own account of the kill could get into the log.
  await journal.write(...run.services.map((service) => endOf(service, { reason, failed: false })));
  await killServices(run);
  await awaitHosts(journal, run.services);
}

export async function awaitHosts({ folder }: Journal, services: Service[]): Promise<void> {
  const isHeld = (): boolean => services.some(({ id }) => holderOf(claimsOf(folder, id)));
  for (const deadline = Date.now() + LET_GO_MS; isHeld() && Date.now() < deadline;) await sleep(POLL_MS);
  for (const { id } of services) forgetClaims(folder, id);
}
