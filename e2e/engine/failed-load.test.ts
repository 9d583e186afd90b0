import { expect, test, vi } from "vitest";
import { openWorkspace } from "../../engine/workspace/workspace.ts";
import { createWorld } from "../support/world.ts";

vi.mock("../../engine/workspace/workspace.ts", { spy: true });

test("a new run whose code can't be loaded is let go, so that it can be resumed", async () => {
  const world = createWorld();
  const host = await world.host();
  vi.mocked(openWorkspace).mockRejectedValueOnce(new Error("Vibe was updated"));

  await expect(host.call("create", { prompt: "Work" })).rejects.toThrow("Vibe was updated");

  expect(await host.call("show", { run: "1a" })).toMatchObject({ status: "interrupted" });
});
