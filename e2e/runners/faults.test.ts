// Whatever happens to a runner in mid-turn, the status is true, nothing runs unseen, and a resume ends in a merge.
import { expect, test } from "vitest";
import { processesWith } from "../support/processes.ts";
import { REMOTE_RUNNERS, runnerSuites, worldOn } from "../support/runners/index.ts";
import type { Script } from "../support/scripted-agent.ts";
import { userOf } from "../support/user.ts";
import type { World } from "../support/world.ts";

/** It doesn't end with its input, so only Vibe's lease can stop it. */
const SCRIPT: Script = {
  stubborn: true,
  turns: [
    [{ shell: "echo first > first.txt; echo mine > ignored" }, { daemon: "sleep 986" }, { wait: "cut" }],
    [{ shell: "cat first.txt built > second.txt; ls >> second.txt" }],
  ],
};
const PROJECT = {
  files: { ".gitignore": "ignored\nbuilt\n" },
  config: { setup: ["echo built > built"] },
  script: SCRIPT,
};

/** The runner's processes are this machine's, whatever their namespace. */
function runningFor(world: World): number[] {
  const run = world.log().all("place_entered")[0]!.folder;
  return processesWith("VIBE_PROJECT", (value) => value === run).map(({ pid }) => pid);
}

async function landed(world: World): Promise<string> {
  expect((await world.user.resume()).status).toBe("waiting");
  expect((await world.user.approve()).outcome).toBe("merged");
  return world.project.read("second.txt");
}

runnerSuites(REMOTE_RUNNERS, (on) => {
  test("a cut connection pauses the run with its edits", async () => {
    const { world, runner } = await worldOn(on, PROJECT);
    const user = await userOf(world);
    await user.call("create", { prompt: "Do it" });
    await world.agent.reached("cut");
    expect(runningFor(world)).not.toEqual([]);

    await runner.cut!();

    expect(await world.log().status("paused")).toMatchObject({ reason_code: "runner_lost", changes: { files: 1 } });
    await expect.poll(() => runningFor(world)).toEqual([]);
    await user.host.close();
    expect(await landed(world)).toMatch(/^first\nbuilt\n/);
    expect(world.log().all("place_lost")).toEqual([]);
  });

  test("a killed host's agent is stopped, and its place is used again", async () => {
    const { world, runner } = await worldOn(on, PROJECT);
    const host = world.start("run", "Do it");
    await world.agent.reached("cut");

    await host.stop("SIGKILL");

    await expect.poll(() => runningFor(world), { timeout: 60_000 }).toEqual([]);
    expect((await world.user.show()).status).toBe("interrupted");
    expect(await landed(world)).toMatch(/^first\nbuilt\n[^]*ignored/);
    expect(world.log().all("place_entered")).toHaveLength(1);
    expect(world.log().all("setup_started")).toHaveLength(1);
    await expect.poll(runner.places).toEqual([]);
  });

  test("a place that goes during a check has lost no work, so the run lands with no gate", async () => {
    const { world, runner } = await worldOn(on);
    const mark = world.root.file("agents/checked");
    world.project.commit({ ".vibe/config.json": { checks: [`[ -e ${mark} ] || { touch ${mark}; sleep 985; }`] } });
    const user = await userOf(world);
    await user.call("create", { prompt: "Do it", gates: [] });
    await expect.poll(() => world.root.has("agents/checked")).toBe(true);

    await runner.destroy!();

    expect((await world.log().status("paused")).reason_code).toBe("runner_lost");
    expect((await user.resume()).outcome).toBe("merged");
  });

  test("a place that is gone is made again from the last fetch, and the log says what was lost", async () => {
    const { world, runner } = await worldOn(on, PROJECT);
    const user = await userOf(world);
    await user.call("create", { prompt: "Do it" });
    await world.agent.reached("cut");
    await expect.poll(() => world.worktree().has("first.txt"), { message: "A fetch during the turn" }).toBe(true);

    await runner.destroy!();

    expect((await world.log().status("paused")).reason_code).toBe("runner_lost");
    await user.host.close();
    const second = await landed(world);
    expect(second).toMatch(/^first\nbuilt\n/);
    expect(second).not.toContain("ignored");
    expect(world.log().all("place_lost")).toHaveLength(1);
    expect(world.log().all("agent_started").at(-1)!.memory).toBe("briefed");
    await expect.poll(runner.places).toEqual([]);
  });
});
