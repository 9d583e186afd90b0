import { defineConfig } from "vitest/config";
import { skipReporter } from "./e2e/support/skip-reporter.ts";

export default defineConfig({
  test: {
    include: ["{engine,cli,electron,renderer,resources,e2e}/**/*.test.{ts,tsx}"],
    globalSetup: ["e2e/support/build-fixtures.ts", "e2e/support/package-folder.ts"],
    reporters: [process.env.CI ? "verbose" : "default", skipReporter],
    // One test can be a host, an agent and git at once, or all of Electron.
    maxWorkers: 2,
    // Tests wait for events. These limits only end a test that hangs, so they leave room for a busy machine.
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
  },
});
