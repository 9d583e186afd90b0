import { expect, onTestFinished, test, vi } from "vitest";
import { system } from "./os/index.ts";
import { listProcesses } from "./process-table.ts";

test("all who wait share one look, and nobody gets a look that began before they asked", async () => {
  const late: Promise<unknown>[] = [];
  const list = vi.spyOn(system.processes, "list").mockImplementation(async () => {
    if (late.length === 0) late.push(listProcesses("MARK", "new"), listProcesses("MARK", "new"));
    return [];
  });
  onTestFinished(() => list.mockRestore());

  const early = await Promise.all(Array.from({ length: 50 }, () => listProcesses("MARK", "new")));

  expect(new Set(early).size).toBe(1);
  expect(await late[0]).not.toBe(early[0]);
  expect(await late[1]).toBe(await late[0]);
  expect(list).toHaveBeenCalledTimes(2);
});
