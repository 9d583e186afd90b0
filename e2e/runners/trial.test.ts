import { expect, test } from "vitest";
import { RUNNERS_APART, runnerSuites, worldOn } from "../support/runners/index.ts";

runnerSuites(RUNNERS_APART, (on) => {
  test("a test finds git and the agents there, names one that is missing, and leaves no place", async () => {
    const { world, runner } = await worldOn(on, { config: { agent: "kiro" } });

    const [{ verdict, findings }] = await world.user.call("testRunners", { runner: on.name });

    expect(verdict).toBe("problem");
    expect(findings.slice(-3)).toEqual([
      { verdict: "ok", message: expect.stringMatching(/^Programs start .*, with git \d/) },
      { verdict: "ok", message: "Agents: scripted" },
      { verdict: "problem", message: expect.stringContaining("Kiro, the default agent, is not installed") },
    ]);
    await expect.poll(runner.places).toEqual([]);
  });
});
