import { expect, test } from "vitest";
import { gitHubSuite } from "../support/forges/index.ts";
import type { World } from "../support/world.ts";
import { followedOn, lines, sceneOn, writes } from "./scene.ts";

const hostsIn = (world: World) => world.processes().filter(({ command }) => command.endsWith(" watch"));

gitHubSuite((makeForge) => {
  test("with no host, a command leaves one in the background, which wakes the run and ends with it", async () => {
    const { world, forge } = await sceneOn(makeForge, { turns: [[writes(lines("fixed"))]] });
    await world.user.run();

    expect((await world.vibe("pr", "1a", "--follow")).exitCode).toBe(3);
    await forge.setStatus(world.log().state.pull_request!.commit, "unit", "failed");
    await world.log().event("approval_requested", { kind: "merge" }, 2);
    await world.vibe("sync");

    expect((await world.vibe("show", "1a")).stdout).toMatch(/Asked .* ago, next in/);
    expect(hostsIn(world)).toHaveLength(1);
    await forge.merge(1);
    await world.log().event("run_finished", { outcome: "merged" });
    await expect.poll(() => hostsIn(world)).toEqual([]);
  });

  test("a run says that nothing watches it; of two servers one does, and the other takes over", async () => {
    const { world, forge, user } = await followedOn(makeForge, { turns: [[{ say: "Noted." }]] });
    const isWatched = async () => (await user.call("following", { run: "1a" })).is_watched;
    expect((await world.vibe("show", "1a")).stdout).toContain("No Vibe is watching");
    const first = world.start("serve", "--port", "0");
    await expect.poll(isWatched).toBe(true);
    world.start("serve", "--port", "0");

    await first.stop("SIGKILL");
    await forge.comment("reviewer", 1, "One thing");

    await world.log().event("turn_finished", {}, 2);
    expect(world.log().all("message_queued", { kind: "comments" })).toHaveLength(1);
    expect(hostsIn(world)).toEqual([]);
  });
}, "watching");
