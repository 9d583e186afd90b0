import { expect, onTestFinished, test, vi } from "vitest";
import * as workspaces from "../../engine/workspace/workspace.ts";
import { createWorld } from "../support/world.ts";

test("a new run whose code can't be loaded is let go, so that it can be resumed", async () => {
  const world = createWorld();
  const host = await world.host();
  // vi.mock would miss an engine that an earlier file has loaded in this worker.
  const open = vi.spyOn(workspaces, "openWorkspace").mockRejectedValueOnce(new Error("Vibe was updated"));
  onTestFinished(() => open.mockRestore());

  await expect(host.call("create", { prompt: "Work" })).rejects.toThrow("Vibe was updated");

  expect(await host.call("show", { run: "1a" })).toMatchObject({ status: "interrupted" });
});
