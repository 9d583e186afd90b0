import { z } from "zod";
import { VibeError } from "../../contract/errors.ts";
import { RunEvent, type NewEvent } from "../../contract/events.ts";
import { LIMITS } from "../../contract/limits.ts";
import { Pause } from "../../contract/pause.ts";
import { formatDuration } from "../../contract/wording.ts";
import { Inbox } from "../../store/inbox.ts";
import { loadRun } from "../../store/snapshot.ts";
import { within } from "../../system/wakeup.ts";
import type { Ground } from "../../workspace/venue.ts";
import { venueOf, worktreeOf } from "../../workspace/workspace.ts";
import type { Program, Services } from "./services.ts";
import { worktreePathOf, type Site } from "./site.ts";

const TELL_MS = 1000;
const NEWS = /^(place_|sandbox_|notice$|files_kept$)/;

/** What the host of a service has learnt of the run's place, for the owner to log. */
export const PlaceNews = z.object({ events: z.array(RunEvent.refine(({ type }) => NEWS.test(type))) });

/**
 * Hosts a program where the run's programs run, and holds that venue for as long as the program lives.
 *
 * @param prepare Gives what starts the program, once the log has it.
 */
export async function hostInVenue<Started extends Program>(
  services: Services,
  site: Site,
  id: string,
  prepare: (
    ground: Ground,
  ) => Promise<{ announce: () => Promise<unknown>; start: () => Started; stop?: () => Promise<void> }>,
): Promise<Started> {
  const { project } = services;
  const { folder, run } = site;
  worktreePathOf(project, site);
  let told: Promise<unknown> = Promise.resolve();
  let hindrance = "";
  const tell = (...news: NewEvent[]): void => {
    // It is the service that waits for a place, and not the run.
    for (const event of news) if (event.type === "place_awaited") hindrance = ` It says: ${event.reason}`;
    const events = news.flatMap((event) => (event.type === "place_awaited" ? [] : { ...event, run: run.id }));
    if (events.length === 0) return;
    const letter = { name: "notePlace", input: { events }, by: "vibe" } as const;
    // A host that is closing can't become the owner. The next to do so reads the inbox.
    told = told
      .then(() => services.tell(folder, letter))
      .catch(() => new Inbox(folder.inbox).post(letter))
      .catch(() => {});
  };
  const worktree = worktreeOf(project, folder, run);
  const venue = await venueOf(project, run, worktree, {
    folder,
    run: async () => (await loadRun(folder)) ?? run,
    tell,
  });
  const patience = AbortSignal.timeout(LIMITS.placeWaitMs);
  try {
    const { announce, start, stop } = await prepare(await venue.enter(AbortSignal.any([patience, services.closing])));
    venue.noteAuthor();
    const release = async (): Promise<void> => {
      await stop?.();
      await venue.leave();
      // The owner may be waiting for this service to end.
      await within(TELL_MS, told);
    };
    return await services.host({ id, of: { folder, run, announce }, start, release });
  } catch (error) {
    await venue.leave();
    if (error instanceof Pause) throw new VibeError("unreachable", error.message, { remedy: error.remedy });
    if (!patience.aborted) throw error;
    const message = `The runner had no place for run ${run.id} within ${formatDuration(LIMITS.placeWaitMs)}. Try again later.${hindrance}`;
    throw new VibeError("unreachable", message, { remedy: { action: "runners" } });
  }
}
