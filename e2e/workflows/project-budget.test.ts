import { expect, test } from "vitest";
import { createWorld } from "../support/world.ts";

test("a project's config can lower the user's budget and add to it, but not raise it", async () => {
  const world = createWorld({
    user: { budget: { tokens: 1000, cost: 5 } },
    config: { budget: { tokens: 9000, cost: 2, minutes: 30 } },
  });

  const { stdout } = await world.vibe("add", "Fix");
  const chosen = await (await world.host()).call("create", { prompt: "Fix", budget: { tokens: 5000 }, draft: true });

  expect(world.log().state.settings.budget).toEqual({ tokens: 1000, cost: 2, minutes: 30 });
  expect(stdout.match(/"budget\.\w+" in .vibe\/config.json is ignored/g)).toEqual([expect.stringContaining("tokens")]);
  expect(chosen.settings.budget).toEqual({ tokens: 5000, cost: 2, minutes: 30 });
});
