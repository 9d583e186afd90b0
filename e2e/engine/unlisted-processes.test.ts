import { expect, onTestFinished, test, vi } from "vitest";
import { system } from "../../engine/system/os/index.ts";
import { createLatch } from "../support/latch.ts";
import { userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

test("a check is stopped with its children where processes can't be listed, as in a sandbox on macOS", async () => {
  const list = vi.spyOn(system.processes, "list").mockResolvedValue([]);
  onTestFinished(() => list.mockRestore());
  const world = createWorld();
  const latch = createLatch(world);
  world.project.commit({
    ".vibe/config.json": { checks: [`node -e "setInterval(() => {}, 1000)" & ${latch.command}`] },
  });
  const user = await userOf(world);
  await user.call("create", { prompt: "Work" });
  await latch.reached();

  await user.cancel();

  await expect.poll(() => world.processes()).toEqual([]);
});
