// Stores a project and a data folder as this version writes them, for later versions to open:
//   npm run build && npx vitest run --config e2e/release/make-format.config.ts
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { SCHEMA } from "../../engine/contract/values.ts";
import type { Step } from "../support/scripted-agent.ts";
import { createWorld } from "../support/world.ts";

const EDIT: Step[] = [{ say: "Working." }, { write: "{run}.txt", text: "stored\n" }, { run: "echo traced" }];

const TURNS: Record<string, Step[]> = {
  silent: [{ say: "Which file?" }],
  crashing: [...EDIT, { crash: 3 }],
  slow: [...EDIT, { wait: "never" }],
  asking: [...EDIT, { run: "echo asked", ask: true }],
  planning: [{ say: "The stored plan" }],
};

test("make the fixture", async () => {
  const archive = join(import.meta.dirname, `format-${SCHEMA}.tar.gz`);
  expect(existsSync(archive), "A stored format is never remade").toBe(false);
  const world = createWorld({
    script: { turns: [[...EDIT, { usage: { input: 10, output: 5, cost: 0.5 } }]] },
    config: { checks: ["true"] },
    user: { concurrency: 2 },
  });
  for (const [id, turn] of Object.entries(TURNS)) world.addAgent(id, { turns: [turn] });
  const seam = await world.host();
  await seam.call("saveProfile", { name: "stored", key: { source: "stored", value: "dummy-stored-key" } });

  await world.vibe("run", "Merged", "--gates", "none");
  await world.vibe("run", "Discarded", "--no-wait");
  await world.vibe("discard", "2");
  await world.vibe("add", `Draft\n\n${"A long prompt. ".repeat(5000)}`);
  await world.vibe("run", "At the merge gate", "--no-wait");
  await world.vibe("run", "At the plan gate", "--agent", "planning", "--workflow", "plan", "--no-wait");
  await world.vibe("run", "Paused", "--agent", "silent");
  await world.vibe("run", "Failed", "--agent", "crashing");
  const cancelled = world.start("run", "Cancelled", "--agent", "asking");
  await world.log("8a").permission();
  await world.vibe("cancel", "8");
  await cancelled.ended;
  const interrupted = world.start("run", "Interrupted", "--agent", "slow");
  await world.log("9a").event("tool_returned", {}, 2);
  await interrupted.stop();

  // The last three are stored as they stand, as if their host had been killed.
  await seam.call("create", { prompt: "Running", agent: "slow" });
  await world.log("10a").event("tool_returned", {}, 2);
  await seam.call("create", { prompt: "Asking", agent: "asking" });
  await world.log("11a").permission();
  await seam.call("create", { prompt: "Queued" });
  mkdirSync(world.root.file("stored"));
  await world.spawn("cp", ["-a", world.project.path, world.data.path, world.root.file("stored")]).ended;

  // Whatever names this machine goes. The test puts its own name in the claims.
  const stored = world.folder("stored");
  for (const path of ["data/bin", "data/agents.json", "project/.git/hooks"])
    rmSync(stored.file(path), { recursive: true });
  for (const id of ["10a", "11a", "12a"]) {
    const claims = join(dirname(world.log(id).file("claims")).replace(world.root.path, stored.path), "claims");
    const holder = { machine: "THIS_MACHINE", boot: "earlier", namespace: "", pid: 4242, started: "1" };
    for (const name of readdirSync(claims)) stored.write({ [join(claims, name)]: holder });
  }
  const tar = world.spawn("tar", ["--numeric-owner", "-czf", archive, "project", "data"], { cwd: stored.path });
  expect((await tar.ended).exitCode).toBe(0);
});
