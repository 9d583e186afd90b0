import { availableParallelism, tmpdir } from "node:os";
import { defineConfig, type ViteUserConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { filesOf, refuseUngroupedTests } from "./e2e/groups.ts";
import { memoryFolder } from "./e2e/support/memory-folder.ts";
import { skipReporter } from "./e2e/support/skip-reporter.ts";

/** For tests that make a world. The configs of the benchmarks and the screenshots start from it too. */
export const withWorlds = {
  globalSetup: ["e2e/support/build-fixtures.ts", "e2e/support/runners/cluster-keeper.ts"],
  // Tests wait for events. These limits only end a test that hangs, so they leave room for a busy machine.
  testTimeout: 120_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 30_000, interval: 25 } },
} satisfies ViteUserConfig["test"];

const IN_MEMORY = memoryFolder() ?? tmpdir();

/** In the order in which they run: the quickest answer first, and short files last, so that no core ends up idle. */
const GROUPS = [
  {
    name: "pure",
    include: ["**/*.test.{ts,tsx}"],
    exclude: ["e2e/**", "**/{node_modules,.git}/**", "{dist,release}/**"],
    setupFiles: ["e2e/support/no-processes.ts"],
    testTimeout: 30_000,
  },
  {
    ...withWorlds,
    name: "slow",
    include: filesOf("slow"),
    globalSetup: [...withWorlds.globalSetup, "e2e/support/package-folder.ts"],
  },
  { ...withWorlds, name: "interfaces", include: filesOf("interfaces"), env: { TMPDIR: IN_MEMORY } },
  {
    ...withWorlds,
    name: "engine",
    include: filesOf("engine"),
    // A worker forks for each git, and a fork costs by the page: so a small heap, and huge pages for the rest.
    execArgv: ["--max-semi-space-size=4"],
    env: { GLIBC_TUNABLES: "glibc.malloc.hugetlb=1", MALLOC_ARENA_MAX: "1", TMPDIR: IN_MEMORY },
  },
];

class InGroupOrder extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ project }: TestSpecification): number => GROUPS.findIndex(({ name }) => name === project.name);
    return (await super.sort(files)).toSorted((first, second) => rank(first) - rank(second));
  }
}

refuseUngroupedTests();

export default defineConfig({
  test: {
    // A worker goes on to the group's next file, since loading the engine or Playwright again takes seconds.
    projects: GROUPS.map((group) => ({ test: { ...group, isolate: false } })),
    sequence: { sequencer: InGroupOrder },
    reporters: [process.env.CI ? "verbose" : "default", skipReporter],
    // One more than the cores, since a test spends part of its time waiting. One can be all of Electron, hence the cap.
    maxWorkers: Math.min(availableParallelism() + 1, 6),
  },
});
