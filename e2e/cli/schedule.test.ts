import { expect, test } from "vitest";
import { ScheduleFolder } from "../../engine/store/schedules.ts";
import { signalProcess } from "../../engine/system/identity.ts";
import { createWorld } from "../support/world.ts";

test("add leaves a background host, whose kill loses no time and repeats none; it ends with the schedule", async () => {
  const world = createWorld({ script: { turns: [[{ wait: "never" }]] } });
  const hosts = () => world.processes().filter(({ command }) => command.endsWith(" watch"));
  const flags = ["--time-zone", "Asia/Tokyo", "--max-cost", "2", "--json"];
  const { json: added } = await world.vibe("schedule", "add", "0 6 29 2 *", "Update", "dependencies", ...flags);
  expect(added).toMatchObject({ title: "Update dependencies", is_watched: true, settings: { budget: { cost: 2 } } });
  const folder = new ScheduleFolder({ dataDir: world.data.path, root: world.project.path }, added.id);
  // Another process's clock can't be set, so its time is brought forward.
  const makeDue = () => folder.record({ next_at: "2020-02-28T21:00:00.000Z", last: null });

  makeDue();
  await world.agent.reached("never");
  await expect.poll(() => folder.read()?.last).toBeTruthy();
  expect(hosts()).toHaveLength(1);
  signalProcess(hosts()[0]!.pid, "SIGKILL");
  await expect.poll(hosts).toEqual([]);
  makeDue();
  expect((await world.vibe("schedule", "list")).stdout).toMatch(
    /\(Asia\/Tokyo\)\. Next: due since[^]*No Vibe is watching/,
  );
  expect((await world.vibe("schedule", "watch")).stdout).not.toContain("No Vibe is watching");
  await expect.poll(() => folder.read()?.last).toMatchObject({ result: "started", run: "1a" });

  expect(await world.user.call("list", {})).toMatchObject([{ id: "1a", status: "interrupted" }]);
  expect((await world.vibe("schedule", "remove", added.id)).stdout).toContain("Removed");
  await expect.poll(hosts).toEqual([]);
});

test.each([
  [["0", "6", "*", "*", "*", "Do it"], /"0" is not a cron expression.*"0 6 \* \* mon"/],
  [["@daily", "Do it", "--with-changes"], /--with-changes is for a single run/],
])("add %j is wrong usage", async (words, message) => {
  const refused = await createWorld().vibe("schedule", "add", ...words);

  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
});
