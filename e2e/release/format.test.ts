import { readdirSync, renameSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { isWorking, type Run } from "../../engine/contract/run.ts";
import { knownProjects } from "../../engine/store/known-projects.ts";
import { schedulesPath } from "../../engine/store/schedules.ts";
import { gitHubSuite } from "../support/forges/index.ts";
import { moveTo, runnerSuites } from "../support/runners/index.ts";
import { sshRunner } from "../support/runners/sshd.ts";
import { userOf } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";

/** What both fixtures begin with. */
const STORED = {
  "1a": "done",
  "2a": "done",
  "3a": "draft",
  "4a": "waiting",
  "5a": "waiting",
  "6a": "paused",
  "7a": "failed",
  "8a": "cancelled",
  "9a": "interrupted",
  "10a": "running",
  "11a": "waiting",
  "12a": "queued",
};
const IDS = Object.keys(STORED);

/** The runs that 1b has beside those, and what each must show when it is opened. */
const ADDED = {
  "13a": { outcome: "answered" },
  "14a": { status: "interrupted", queue: [{ kind: "task" }, { text: "Queued first" }, { text: "Queued second" }] },
  "15a": { status: "waiting", tests_fail_without_change: true, services: [], dev: { state: "failed" } },
  "16a": { reason_code: "pull_request", pull_request: { number: 1, status: { jobs: [{ name: "unit" }] } } },
  "17a": { reason_code: "subtasks", subtasks: [{ run: "18a" }, { run: "19a", after: ["18a"] }] },
  "18a": { status: "paused", parent: "17a" },
  "19a": { status: "paused", parent: "17a" },
  "20a": { reason_code: "stacked", settings: { stacked_on: "4a" } },
  "21a": { reason_code: "after", after: ["4a"] },
  "22a": { reason_code: "scheduled", resumes_at: expect.any(String) },
  "23a": { reason_code: "rate_limit", resumes_at: expect.any(String) },
  "24a": { status: "waiting", place: { where: "on build-box" } },
  "25a": { reason_code: "rewound" },
  "26a": { outcome: "reverted", checks: [{ waived: true }] },
};

const AGENTS = "silent crashing slow asking planning answering wondering testing splitting capped".split(" ");

/** Unpacks a fixture somewhere new, so both its project and its data folder have also moved. */
async function storedWorld(format: string) {
  const world = createWorld();
  rmSync(world.project.path, { recursive: true });
  const archive = join(import.meta.dirname, `format-${format}.tar.gz`);
  const tar = world.spawn("tar", ["--no-same-owner", "-xzf", archive], { cwd: world.root.path });
  expect((await tar.ended).exitCode).toBe(0);
  const files = readdirSync(world.root.path, { recursive: true, encoding: "utf8" });
  for (const claim of files.filter((file) => /\/\d+\.json$/.test(file)))
    world.root.write({ [claim]: world.root.read(claim).replace("THIS_MACHINE", hostname()) });
  const script = { turns: [[{ write: "{run}-later.txt", text: "later\n" }, { say: "Done." }]] };
  world.agent.follow(script);
  for (const id of AGENTS) world.addAgent(id, script);
  return world;
}

/** Does what each run needs, in turn, until it has landed. */
async function land(world: World, ids: string[]): Promise<void> {
  const user = await userOf(world);
  for (const id of ids) {
    for (let run = await user.show(id), acts = 0; run.status !== "done"; acts++) {
      expect(acts, `${id}: ${run.reason}`).toBeLessThan(4);
      const [approval] = run.approvals;
      if (approval) await user.call("approve", { run: id, approval: approval.id });
      else await user.call(run.status === "draft" ? "start" : "resume", { run: id });
      await expect.poll(() => !isWorking((run = world.log(id).state)) || run.status === "waiting").toBe(true);
    }
    expect(world.log(id).state.outcome, id).toBe("merged");
  }
}

describe.for([
  { format: "1", ids: IDS, concurrency: 2 },
  { format: "1b", ids: [...IDS, ...Object.keys(ADDED)], concurrency: 1 },
])("format $format", ({ format, ids, concurrency }) => {
  test("opens whole", async () => {
    const world = await storedWorld(format);
    const logs = IDS.map((id) => world.log(id).envelopes);
    expect(Object.fromEntries(IDS.map((id) => [id, world.log(id).state.status]))).toEqual(STORED);

    const list = await world.vibe("list", "--json");
    const recovered = { "10a": "interrupted", "11a": "interrupted", "12a": "interrupted" };
    expect(list.stderr).toBe("");
    expect(Object.fromEntries(list.json.map(({ id, status }: Run) => [id, status]))).toMatchObject({
      ...STORED,
      ...recovered,
    });
    expect(list.json.map(({ id }: Run) => id)).toEqual(ids);

    const seam = await world.host();
    for (const [index, run] of IDS.entries())
      expect(await seam.call("events", { run, limit: logs[index].length })).toEqual(logs[index]);
    const { call } = (await seam.call("trace", { run: "1a" }))[1];
    expect((await seam.call("output", { run: "1a", call })).text).toContain("traced");
    expect((await seam.call("diff", { run: "2a" })).files).toMatchObject([{ path: "2a.txt" }]);
    expect(await seam.call("show", { run: "1a" })).toMatchObject({
      outcome: "merged",
      usage: { total_tokens: 15, cost: 0.5 },
    });
    expect(await seam.call("profiles", {})).toMatchObject([{ name: "stored", key: { source: "stored" } }]);
    expect((await seam.call("configuration", {})).user.values.concurrency).toBe(concurrency);
  });

  test("has runs in every status, which resume and land with the edits that they had", async () => {
    const world = await storedWorld(format);
    await world.user.undo("2a");
    await land(world, IDS.slice(1));
    for (const id of ["1a", "2a", "4a", "7a", "8a", "9a", "10a", "11a"])
      expect(world.project.read(`${id}.txt`)).toBe("stored\n");
    expect(world.agent.prompts[0].split(/\n+---\n/)[0]).toBe(`Draft\n\n${"A long prompt. ".repeat(5000)}`);
    expect(world.project.git("status", "--porcelain")).toBe("");
  });
});

test("format 1b shows all that was added to format 1", async () => {
  const world = await storedWorld("1b");
  const logs = Object.keys(ADDED).map((id) => world.log(id).envelopes);
  // Schedules belong to a project's path, and don't move with it.
  const schedules = schedulesPath({ dataDir: world.data.path, root: world.project.path });
  renameSync(join(dirname(schedules), readdirSync(dirname(schedules))[0]!), schedules);
  expect(knownProjects(world.data.path)).toEqual([expect.stringMatching(/\/project$/)]);
  const { call } = await userOf(world);

  expect(Object.fromEntries((await call("list", {})).map((run) => [run.id, run]))).toMatchObject(ADDED);

  for (const [index, run] of Object.keys(ADDED).entries())
    expect(await call("events", { run, limit: logs[index].length })).toEqual(logs[index]);
  expect((await call("following", { run: "16a" })).comments).toMatchObject([
    { text: "Sure?", draft: "Yes." },
    { text: "A held wish", fate: "held" },
  ]);
  expect(await call("schedules", {})).toMatchObject([{ prompt: "Scheduled", cron: "0 3 * * 1", problem: null }]);
  expect((await call("devices", {})).devices).toMatchObject([{ name: "A phone", remembered: true }]);
});

test("the runs that format 1b added go on, those that wait by themselves", async () => {
  const world = await storedWorld("1b");
  const user = await userOf(world);
  expect((await user.send("And then?", "13a")).outcome).toBe("answered");
  await user.drive("putBack", { run: "15a" });
  await land(world, ["14a", "15a", "22a", "23a", "25a", "4a"]);

  user.host.keepWatch();
  for (const id of ["17a", "21a"]) await world.log(id).gate();
  await world.log("20a").event("run_finished", { outcome: "merged" });
  await land(world, ["17a", "21a"]);

  const read = (files: string[]) => files.map((file) => world.project.read(`${file}.txt`).trim());
  expect(read(["14a", "15a", "20a", "unwanted"])).toEqual(["stored", "stored", "stored", "1"]);
  expect(new Set(read(["18a", "19a", "21a", "22a", "23a"].map((id) => `${id}-later`)))).toEqual(new Set(["later"]));
  expect(world.log("14a").state.queue).toEqual([]);
});

gitHubSuite((makeForge) => {
  test("format 1b's pull request is followed to its merge", async () => {
    const world = await storedWorld("1b");
    const { branch, commit } = world.log("16a").state.pull_request!;
    world.project.git("update-ref", "refs/heads/pushed", commit);
    world.project.git("remote", "remove", "origin");
    const forge = await makeForge(world);
    world.project.git("push", "--quiet", "origin", `pushed:${branch}`);
    await forge.openPullRequest("dev", { branch, files: { "since.txt": "since\n" }, title: "Followed" });
    const user = await userOf(world);

    await user.rested((await user.call("sync", { run: "16a" }))[0]!);
    expect(world.worktree("16a").read("since.txt")).toBe("since\n");
    await user.call("mergePullRequest", { run: "16a" });

    await world.log("16a").event("run_finished", { outcome: "merged" });
    expect(await forge.files("main")).toMatchObject({ "16a.txt": "stored" });
  });
});

runnerSuites([sshRunner], (runner) => {
  test("format 1b's run on a runner goes on in a new place, and lands", async () => {
    const world = await storedWorld("1b");
    await moveTo(runner, world);

    await world.user.send("Go on", "24a");
    await land(world, ["24a"]);

    expect([world.project.read("24a.txt"), world.project.read("24a-later.txt")]).toEqual(["stored\n", "later\n"]);
  });
});
