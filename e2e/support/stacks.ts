import type { World } from "./world.ts";

/** Each run writes a file of its own, and "Change" rewrites it. */
export const STACK_SCRIPT = {
  replies: [
    { to: "Do it", steps: [{ write: "{run}.txt", text: "first\n" }] },
    { to: "Change", steps: [{ write: "{run}.txt", text: "second\n" }] },
  ],
};

/** Waits for a run's nth merge gate. */
export const gateOf = (world: World, run: string, nth: number) =>
  world.log(run).event("approval_requested", { kind: "merge" }, nth);
