import { expect, test } from "vitest";
import { serve } from "./serve.ts";
import { createWorld } from "../support/world.ts";

test("the same operations work over HTTP", async () => {
  const world = createWorld({ config: { checks: ["echo checked"] } });
  const { client } = await serve(world);
  const log = world.log();
  const run = "1a";
  await client.call("create", { prompt: "Write a file" });
  const { approval } = await log.gate();

  await expect(client.call("pr", { run })).rejects.toMatchObject({ code: "invalid_input" });
  expect(await client.call("turns", { run })).toMatchObject([{ turn: 0 }, { turn: 1, current: true }]);
  expect(await client.call("rewind", { run, turn: 1 })).toMatchObject({ status: "paused" });
  await expect(client.call("pr", { run, approval })).rejects.toMatchObject({ code: "already_decided" });
  await client.call("resume", { run });
  await client.call("approve", { run, approval: (await log.gate(2)).approval });
  await log.status("done");

  expect(await client.call("why", { path: "1a.txt", line: 1 })).toMatchObject({ approval: { by: "api" } });
  expect(await client.call("undo", { run })).toMatchObject({ outcome: "reverted" });
  expect(await client.call("history", { time_zone: "UTC" })).toMatchObject({ total: { results: { reverted: 1 } } });
  expect(await client.call("prune", { older_than_days: 0 })).toMatchObject({ runs: [{ id: run }] });
});
