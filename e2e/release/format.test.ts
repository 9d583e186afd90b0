import { readdirSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isActive, type Run } from "../../engine/contract/run.ts";
import { createWorld } from "../support/world.ts";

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

/** Unpacks the fixture somewhere new, so both its project and its data folder have also moved. */
async function storedWorld() {
  const world = createWorld();
  rmSync(world.project.path, { recursive: true });
  const tar = world.spawn("tar", ["--no-same-owner", "-xzf", join(import.meta.dirname, "format-1.tar.gz")], {
    cwd: world.root.path,
  });
  expect((await tar.ended).exitCode).toBe(0);
  for (const id of ["10a", "11a", "12a"]) {
    for (const claim of readdirSync(world.log(id).file("claims")).map((name) => world.log(id).file(`claims/${name}`))) {
      world.root.write({ [claim]: world.root.read(claim).replace("THIS_MACHINE", hostname()) });
    }
  }
  const script = { turns: [[{ write: "{run}-later.txt", text: "later\n" }]] };
  world.agent.follow(script);
  for (const id of ["silent", "crashing", "slow", "asking", "planning"]) world.addAgent(id, script);
  return world;
}

test("format 1 opens whole", async () => {
  const world = await storedWorld();
  const logs = IDS.map((id) => world.log(id).envelopes);
  expect(Object.fromEntries(IDS.map((id) => [id, world.log(id).state.status]))).toEqual(STORED);

  const list = await world.vibe("list", "--json");
  const recovered = { "10a": "interrupted", "11a": "interrupted", "12a": "interrupted" };
  expect(list.stderr).toBe("");
  expect(Object.fromEntries(list.json.map(({ id, status }: Run) => [id, status]))).toEqual({ ...STORED, ...recovered });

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
  expect((await seam.call("configuration", {})).user.values.concurrency).toBe(2);
});

test("every unfinished run of format 1 resumes and lands, with the edits that it had", async () => {
  const world = await storedWorld();
  const seam = await world.host();
  await seam.call("undo", { run: "2a" });
  for (const id of IDS.slice(1)) {
    for (let run = await seam.call("show", { run: id }), acts = 0; run.status !== "done"; acts++) {
      expect(acts, `${id}: ${run.reason}`).toBeLessThan(4);
      const [approval] = run.approvals;
      if (approval) await seam.call("approve", { run: id, approval: approval.id });
      else await seam.call(run.status === "draft" ? "start" : "resume", { run: id });
      await expect.poll(() => !isActive((run = world.log(id).state)) || run.status === "waiting").toBe(true);
    }
    expect(world.log(id).state.outcome).toBe("merged");
  }
  for (const id of ["1a", "2a", "4a", "7a", "8a", "9a", "10a", "11a"])
    expect(world.project.read(`${id}.txt`)).toBe("stored\n");
  expect(world.agent.prompts[0]).toBe(`Draft\n\n${"A long prompt. ".repeat(5000)}`);
  expect(world.project.git("status", "--porcelain")).toBe("");
});
