import { defineConfig } from "vitest/config";
import { withWorlds } from "../../vitest.config.ts";

export default defineConfig({
  test: {
    ...withWorlds,
    globalSetup: [...withWorlds.globalSetup, "e2e/bench/table.ts"],
    include: ["e2e/bench/*.bench.ts"],
    maxWorkers: 1,
    testTimeout: 900_000,
    hookTimeout: 900_000,
    disableConsoleIntercept: true,
  },
});
