import { expect, test } from "vitest";
import { suite } from "../support/suite.ts";
import { WHY_NO_SHEBANGS } from "../support/systems.ts";
import { createWorld } from "../support/world.ts";

suite("with a script for a terminal", WHY_NO_SHEBANGS, () => {
  test.each([
    ["is missing", "no-terminal"],
    ["fails", "broken-terminal"],
  ])("when the terminal %s, the remedy names the run that was to be handed over", async (_trouble, terminal) => {
    const world = createWorld({ user: { agent: "mine", terminal } });
    world.addAgent("mine", { turns: [[{ write: "a.txt", text: "a\n" }]] }, { terminal: { command: "own-cli" } });
    world.bin.write({ "own-cli": "#!/bin/sh\n", "broken-terminal": "#!/bin/sh\nexit 1\n" });
    await world.user.run({ prompt: "Write a file" });
    const host = await world.host();

    await expect(host.call("launch", { run: "1" })).rejects.toMatchObject({
      remedy: { action: "launch_here", target: "1a" },
    });
  });
});
