// Stores a project and a data folder as this version writes them, for later versions to open. It needs `gh` and `sshd`:
//   npm run build && VIBE_TEST_FORGES=~/.cache/vibe-forges npx vitest run --config e2e/release/make-format.config.ts
import { existsSync, readdirSync, rmSync } from "node:fs";
import { homedir, hostname } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SCHEMA } from "../../engine/contract/values.ts";
import { Devices } from "../../engine/system/devices.ts";
import { gitHubSuite, type TestForge } from "../support/forges/index.ts";
import { PACKAGE_ROOT } from "../support/paths.ts";
import { LIMIT, proposes } from "../support/plans.ts";
import { startSshd } from "../support/runners/sshd.ts";
import type { Step } from "../support/scripted-agent.ts";
import { serveRun, SITE } from "../support/services.ts";
import { userOf } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";

/** A format keeps its number while it only gains. Each further fixture of that number takes the next letter. */
const ARCHIVE = join(import.meta.dirname, `format-${SCHEMA}b.tar.gz`);

const EDIT: Step[] = [{ say: "Working." }, { write: "{run}.txt", text: "stored\n" }, { run: "echo traced" }];

const requestedSchema = { type: "object", properties: { db: { type: "string", enum: ["SQLite", "Postgres"] } } };

const TURNS: Record<string, Step[]> = {
  silent: [{ say: "Which file?" }],
  crashing: [...EDIT, { crash: 3 }],
  slow: [...EDIT, { wait: "never" }],
  asking: [...EDIT, { run: "echo asked", ask: true }],
  planning: [{ say: "The stored plan" }],
  answering: [{ say: "The stored answer" }],
  wondering: [...EDIT, { request: "elicitation/create", params: { mode: "form", message: "Which?", requestedSchema } }],
  testing: [...EDIT, { shell: "echo 1 | tee code a.test unwanted.txt" }],
  splitting: proposes([
    { id: "first", agent: "scripted" },
    { id: "second", agent: "scripted", after: ["first"] },
  ]).steps,
  capped: [LIMIT],
};

gitHubSuite((makeForge) => {
  test("make the fixture", { timeout: 600_000 }, async () => {
    expect(existsSync(ARCHIVE), "A stored format is never remade").toBe(false);
    const world = createWorld({
      files: SITE.files,
      script: {
        turns: [[...EDIT, { usage: { input: 10, output: 5, cost: 0.5 } }], [{ say: "```reply 1\nYes.\n```" }]],
      },
      config: { ...SITE.config, checks: ["true"], tests: ["*.test"], shell: "/bin/sh" },
    });
    const { config } = await startSshd(world);
    world.data.write({ "config.json": { agent: "scripted", concurrency: 1, ...config } });
    for (const [id, turn] of Object.entries(TURNS)) world.addAgent(id, { turns: [turn] });

    await runInEveryStatus(world);
    const forge = await makeForge(world);
    await useEveryFeature(world, forge);
    const { keys } = new Devices(world.data.path).add("A phone", true);

    await pack(world, [forge.token, keys.token, keys.cookie]);
  });
});

/** Runs 1a to 12a. */
async function runInEveryStatus(world: World): Promise<void> {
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
  await seam.call("create", { prompt: "Running", agent: "slow", draft: true });
  await seam.call("create", { prompt: "Asking", agent: "asking" });
  await world.log("11a").permission();
  await seam.call("start", { run: "10a" });
  await world.log("10a").event("tool_returned", {}, 2);
  await seam.call("create", { prompt: "Queued" });
}

/** Runs 13a and up. No host keeps watch, so those that wait stay as they are. */
async function useEveryFeature(world: World, forge: TestForge): Promise<void> {
  const { user } = world;
  const staying = await userOf(world);

  await user.ask({ prompt: "Answered", agent: "answering" });

  await staying.call("create", { prompt: "With a question", agent: "wondering" });
  await world.log("14a").event("approval_requested", { kind: "question" });
  for (const text of ["Queued first", "Queued second"]) await staying.call("send", { run: "14a", text });

  await staying.run({ prompt: "Being tried", agent: "testing", checks: ["[ -f code -o ! -f a.test ]"] });
  const { from, to } = await staying.call("diff", { run: "15a" });
  await staying.drive("takeBack", { run: "15a", from: from!, to: to!, path: "unwanted.txt" });
  await expect.poll(() => world.log("15a").state.tests_fail_without_change).toBe(true);
  await serveRun(world, staying.host, "15a");
  await staying.call("shell", { run: "15a" });

  await user.run({ prompt: "Followed" });
  const { pull_request } = await user.pr("16a", { follow: true });
  await forge.setStatus(pull_request!.commit, "unit", "passed");
  await forge.comment("reviewer", 1, "Sure?");
  await forge.comment("stranger", 1, "A held wish");
  await staying.rested((await staying.call("sync", { run: "16a" }))[0]!);

  await user.run({ prompt: "Split", workflow: "split", agent: "splitting" });
  await user.approve("17a");

  await user.run({ prompt: "Stacked", base: "4a" });
  await user.approve("20a");
  await user.run({ prompt: "After another", after: ["4a"] });
  await user.run({ prompt: "At a time", at: "in 3 days" });
  await user.run({ prompt: "At a limit", agent: "capped", at_limit: "wait" });
  await user.run({ prompt: "On a runner", runner: "box" });

  await user.run({ prompt: "Rewound" });
  await user.rewind(0, "25a");
  await user.run({ prompt: "Waived and undone", checks: ["false"] });
  await user.drive("approve", { run: "26a", despite_checks: true });
  await user.undo("26a");

  await user.call("addSchedule", { prompt: "Scheduled", cron: "0 3 * * 1", time_zone: "UTC" });
  await user.call("markLooked", { until: (await user.call("digest", {})).until });
}

/** Whatever names this machine goes. The test puts its own name in the claims. */
async function pack(world: World, secrets: string[]): Promise<void> {
  const stored = world.folder("stored");
  await world.spawn("cp", ["-a", world.project.path, world.data.path, stored.path]).ended;
  for (const path of ["data/bin", "data/compiled", "data/agents.json", "project/.git/hooks"])
    rmSync(stored.file(path), { recursive: true });

  const entries = readdirSync(stored.path, { recursive: true, withFileTypes: true });
  const files = entries.flatMap((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : []));
  const holder = { machine: "THIS_MACHINE", boot: "earlier", namespace: "", pid: 4242, started: "1" };
  for (const claim of files.filter((file) => /\/\d+\.json$/.test(file) && stored.read(file).includes('"machine"')))
    stored.write({ [claim]: holder });
  const telling = [...secrets, `"${hostname()}"`, `${homedir()}/`, PACKAGE_ROOT, process.execPath];
  expect(files.filter((file) => telling.some((text) => stored.read(file).includes(text)))).toEqual([]);

  const tar = world.spawn("tar", ["--numeric-owner", "-czf", ARCHIVE, "project", "data"], { cwd: stored.path });
  expect((await tar.ended).exitCode).toBe(0);
}
