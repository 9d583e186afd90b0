import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "../context.ts";
import { startBackgroundHost } from "./watch.ts";

const START_MS = 15_000;
const LOOK_MS = 50;

/** As `leaveWatched`, for the project's schedules. Gives whether a host has taken up the watch. */
export async function leaveSchedulesWatched(context: Context): Promise<boolean> {
  const [{ root }, seam] = await Promise.all([context.project(), context.seam()]);
  const isWatched = async (): Promise<boolean> => (await seam.call("watcher", {})).is_watched;
  const isPending = (await seam.call("schedules", {})).some(({ next_at }) => next_at !== null);
  if (context.insideRun || !isPending || (await isWatched())) return isWatched();
  startBackgroundHost(root);
  const end = Date.now() + START_MS;
  while (!(await isWatched()) && Date.now() < end) await sleep(LOOK_MS);
  return isWatched();
}
