import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { benchWorld, multiplyRuns, promptFor, reportShare, ticksOf } from "./measure.ts";

const SECONDS = 60;

test("a host that only waits", async () => {
  const world = benchWorld();
  await world.vibe("run", promptFor({ chunks: 1 }), "--gates", "none");
  multiplyRuns(world, 1000);
  for (let index = 0; index < 20; index += 1)
    await world.user.run(index % 2 ? { after: ["1001"] } : { at: "in 2 days" });
  const host = world.start("watch");
  await expect.poll(() => world.user.call("watcher", {})).toEqual({ is_watched: true });
  await sleep(10_000);

  const before = ticksOf(host.pid);
  await sleep(SECONDS * 1000);

  reportShare("A host with 1,000 runs that are done and 20 that wait", (ticksOf(host.pid) - before) / SECONDS, 1);
});
