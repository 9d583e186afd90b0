import type { UserConfig } from "../../../engine/contract/settings.ts";
import { suite } from "../suite.ts";
import { createWorld, type World, type WorldOptions } from "../world.ts";
import { clusterRunner } from "./cluster.ts";
import { sandboxRunner } from "./sandbox.ts";
import { sshRunner } from "./sshd.ts";
import type { JoinedRunner, TestRunner } from "./test-runner.ts";

export const localRunner: TestRunner = {
  name: "local",
  whyNot: null,
  join: async () => ({ config: {}, places: async () => [] }),
};

export const REMOTE_RUNNERS: TestRunner[] = [sshRunner, clusterRunner];
export const RUNNERS_APART: TestRunner[] = [sandboxRunner, ...REMOTE_RUNNERS];
export const RUNNERS: TestRunner[] = [localRunner, ...RUNNERS_APART];

/** A world whose runs work on the runner. */
export async function worldOn<Joined extends JoinedRunner>(
  runner: { name: string; join(world: World): Promise<Joined> },
  options: WorldOptions = {},
) {
  const world = createWorld(options);
  return { world, runner: await moveTo(runner, world, options.user) };
}

/** Has a world's runs work on the runner. `config` adds to the user's. */
export async function moveTo<Joined extends JoinedRunner>(
  runner: { name: string; join(world: World): Promise<Joined> },
  world: World,
  config: UserConfig = {},
) {
  const joined = await runner.join(world);
  const user: UserConfig = { agent: "scripted", runner: runner.name, ...joined.config, ...config };
  world.data.write({ "config.json": user });
  return joined;
}

/** Declares the same tests for each runner. */
export function runnerSuites(runners: TestRunner[], define: (runner: TestRunner) => void): void {
  for (const runner of runners) suite(`on the runner "${runner.name}"`, runner.whyNot, () => define(runner));
}
