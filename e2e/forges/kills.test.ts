// Kills at single moments of a pull request. `faults/kills.test.ts` has the whole story.
import { expect, test } from "vitest";
import { draftsOf } from "../../engine/contract/parts/discussion.ts";
import { DoomedHost, NEVER } from "../faults/doomed-host.ts";
import { forgeSuites } from "../support/forges/index.ts";
import { BRANCH, followedOn, sceneOn } from "./scene.ts";

forgeSuites((makeForge) => {
  test.for(["before", "after"] as const)("killed %s the forge opens it, the run has one pull request", async (when) => {
    const { world, forge, user } = await sceneOn(makeForge);
    const { approvals } = await world.user.run();
    const hold = forge.hold("POST", /\/pulls$/, when);
    const host = new DoomedHost(world, NEVER);
    await host.call("pr", { run: "1a", approval: approvals[0]!.id, follow: true });
    await hold.reached;
    await host.kill();
    hold.drop();

    expect(await user.resume()).toMatchObject({ reason_code: "pull_request", pull_request: { number: 1 } });
    expect(await forge.pullRequests()).toHaveLength(1);
    expect(await forge.log(BRANCH)).toHaveLength(2);
  });

  test("killed as a held comment is released, the run is interrupted and not left asleep", async () => {
    const { world, forge, user, sync } = await followedOn(makeForge);
    await forge.comment("stranger", 1, "A wish");
    await sync();

    const host = new DoomedHost(world, { events: ["comments_released"] });
    expect(await host.live(() => host.call("sendComments", { run: "1a", comments: [1] }))).toBe(true);

    expect((await user.show()).status).toBe("interrupted");
    await user.resume();
    expect(world.agent.prompts[1]).toContain("A wish");
  });

  test.for(["before", "after"] as const)("killed %s the forge takes a reply, it is posted once", async (when) => {
    const { world, forge, user, sync } = await followedOn(makeForge, { turns: [[{ say: "```reply 1\nYes.\n```" }]] });
    await forge.comment("reviewer", 1, "Sure?");
    await sync();
    const hold = forge.hold("POST", /\/comments$/, when);
    const host = new DoomedHost(world, NEVER);
    const replying = host.live(() => host.call("reply", { run: "1a", comment: 1 }));
    await hold.reached;
    await host.kill();
    await replying;
    hold.drop();

    await Promise.all([
      user.call("reply", { run: "1a", comment: 1 }),
      world.user.call("reply", { run: "1a", comment: 1 }),
    ]);

    expect((await forge.comments(1)).map(({ author }) => author)).toEqual(["reviewer", "dev"]);
    expect([draftsOf(await sync()), world.agent.prompts.length]).toEqual([[], 2]);
  });
});
