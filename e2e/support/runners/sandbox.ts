import { existsSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect } from "vitest";
import { signalProcess } from "../../../engine/system/identity.ts";
import { whatIsMissing } from "../../../engine/workspace/runners/sandbox/requirements.ts";
import { BUILT_CLI } from "../paths.ts";
import { processesWith } from "../processes.ts";
import type { World } from "../world.ts";
import type { JoinedRunner, TestRunner } from "./test-runner.ts";

/** The real sandbox, in which the world's scripted agents can keep their records. */
async function joinSandbox(world: World) {
  const folder = world.data.file("sandboxes");
  // Those inside have a home folder of their own, so the world doesn't count them.
  const processes = () => processesWith("HOME", (home) => home.startsWith(folder));
  world.beforeRemoval(async () => {
    try {
      await expect.poll(processes, { message: "Processes left in the sandbox" }).toEqual([]);
    } finally {
      for (const { pid } of processes()) signalProcess(pid, "SIGKILL");
    }
  });
  return {
    processes,
    config: { sandbox: { write: [world.root.file("agents")] } },
    places: async () => (existsSync(folder) ? readdirSync(folder) : []),
  } satisfies JoinedRunner & Record<string, unknown>;
}

export const sandboxRunner = {
  name: "sandbox",
  whyNot: whatIsMissing({ PATH: "/usr/bin:/bin" }, dirname(BUILT_CLI)) ?? null,
  join: joinSandbox,
} satisfies TestRunner;
