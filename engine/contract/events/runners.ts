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
  event("sandbox_blocked", "The sandbox stopped a connection or a write. Each is logged once.", {
    kind: z.enum(["domain", "write"]),
    target: z.string(),
    /** The entry of `sandbox.domains` or `sandbox.write` that would allow it, if one is offered. */
    allow: z.string().optional(),
    /** No more of its kind are logged. */
    is_last: z.boolean().optional(),
  }),
] as const;
