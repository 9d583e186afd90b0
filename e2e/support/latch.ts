import { until } from "./until.ts";
import type { World } from "./world.ts";

/** Holds a check, a setup command or a git hook at a known point, until the test opens it. */
export function createLatch(world: World, name = "latch") {
  const folder = world.folder(name);
  return {
    /** The shell command that waits. */
    command: `touch '${folder.file("reached")}'; until [ -e '${folder.file("open")}' ]; do sleep 0.02; done`,
    reached: () =>
      until(
        () => folder.has("reached"),
        () => `a command to reach "${name}"`,
      ),
    open: () => folder.write({ open: "" }),
  };
}
