import { expect, test } from "vitest";
import { SITE } from "../support/services.ts";
import { shellTurns } from "../support/user.ts";
import { createWorld } from "../support/world.ts";
import { DoomedHost } from "./doomed-host.ts";

/** Waits for the kill, which ends the work. */
const untilKilled = (host: DoomedHost) => host.passed(Infinity);

test.each(["checks_waived", "checks_excused"] as const)(
  "a waiver outlasts a kill after %s, and lands once",
  async (type) => {
    const world = createWorld({ config: { checks: ["false"] } });
    await world.user.run();

    await new DoomedHost(world, { events: [type] }).live(async (host) => {
      await host.call("approve", { run: "1a", despite_checks: true });
      await untilKilled(host);
    });

    expect((await world.user.show()).status).toBe("interrupted");
    expect(await world.user.resume()).toMatchObject({ outcome: "merged", checks: [{ waived: true }] });
    expect(world.landings()).toHaveLength(1);
    expect(world.agent.prompts).toHaveLength(2);
  },
);

test("checks that were asked for again run after a kill, with no turn", async () => {
  const world = createWorld({ config: { checks: ["echo >> ~/checked"] } });
  await world.user.run();

  await new DoomedHost(world, { events: ["checks_requested"] }).live((host) => host.call("check", { run: "1a" }));

  expect((await world.user.show()).status).toBe("interrupted");
  expect((await world.user.resume()).status).toBe("waiting");
  expect(world.home.read("checked")).toBe("\n\n");
  expect(world.agent.prompts).toHaveLength(1);
});

test("the verdict on new tests outlasts a kill, and so does the gate", async () => {
  const config = { checks: ["[ -f code -o ! -f a.test ]"], tests: ["*.test"] };
  const world = createWorld({ config, script: shellTurns("touch a.test; echo 1 > code") });

  await new DoomedHost(world, { events: ["tests_tried"] }).live(async (host) => {
    await host.call("create", { prompt: "Do it" });
    await untilKilled(host);
  });

  expect(await world.user.show()).toMatchObject({ status: "waiting", tests_fail_without_change: true });
  expect((await world.user.approve()).outcome).toBe("merged");
});

test.each(["service_started", "dev_probed", "service_ended"] as const)(
  "a kill after a dev server's %s leaves no server, and says so",
  async (type) => {
    const world = createWorld(SITE);
    await world.user.run();

    await new DoomedHost(world, { events: [type] }).live(async (host) => {
      await host.call("dev", { run: "1a" });
      if (type === "service_ended") await host.call("stopDev", { run: "1a" });
      await untilKilled(host);
    });

    const state = type === "service_ended" ? "stopped" : "failed";
    expect(await world.user.show()).toMatchObject({ status: "waiting", services: [], dev: { state } });
    expect(world.processes()).toEqual([]);
  },
);
