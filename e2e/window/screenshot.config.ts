import { defineConfig } from "vitest/config";
import { withWorlds } from "../../vitest.config.ts";

export default defineConfig({
  test: {
    ...withWorlds,
    include: ["e2e/window/*{screenshot,scenes}.ts"],
    testTimeout: 400_000,
    fileParallelism: false,
  },
});
