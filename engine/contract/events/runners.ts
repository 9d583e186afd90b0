import { z } from "zod";
import { event } from "./define.ts";

/** Completes "It runs …". */
const where = z.string();

export const runnerEvents = [
  event("place_awaited", "The run waits for a place on its runner, such as a pod that is pending.", {
    reason: z.string(),
  }),
  event("place_entered", "The run has a place on its runner, with a clone of the worktree.", {
    where,
    folder: z.string(),
  }),
  event("place_left", "The run gave up its place, with all its work fetched.", { where }),
  event("place_lost", "The run's place is gone. Any edit made there after the last fetch is lost.", {
    where,
    fetched_at: z.string(),
  }),
] as const;
