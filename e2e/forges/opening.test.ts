import { expect, test } from "vitest";
import { forgeSuites, giteaSuite, gitHubSuite } from "../support/forges/index.ts";
import { BRANCH, lines, sceneOn, writes } from "./scene.ts";

forgeSuites((makeForge) => {
  test("nothing is pushed unless the forge can be used, and another fork's request isn't taken for the run's", async () => {
    const { forge, user } = await sceneOn(makeForge, { fork: true });
    await forge.openPullRequest("stranger", { branch: BRANCH, files: { "x.txt": "x\n" }, title: "Theirs" });
    await user.run();
    forge.fail("signed_out");

    expect(await user.pr("1a", { remote: "origin", title: "Mine", body: "My words" })).toMatchObject({
      reason_code: "pull_request_failed",
    });
    expect(await forge.tip(BRANCH, forge.origin)).toBeUndefined();
    forge.fail(undefined);

    expect(await user.pr()).toMatchObject({ outcome: "pull_request", pull_request: { number: 2, following: false } });
    expect((await forge.pullRequests())[1]).toMatchObject({ owner: "dev", title: "Mine", body: "My words" });
  });

  test("a message reopens a run that ended as a pull request, and its change updates the same one", async () => {
    const { world, forge, user } = await sceneOn(makeForge, { turns: [[writes(lines("again"))]] });
    await user.run();
    await user.pr();
    const theirs = await forge.push("reviewer", { branch: BRANCH, files: { "theirs.txt": "x\n" } });

    expect(await user.send("Once more")).toMatchObject({ status: "waiting" });
    expect(await user.pr("1a", { title: "Better" })).toMatchObject({ outcome: "pull_request", worktree: null });

    expect(
      world
        .log()
        .all("agent_started")
        .map(({ memory }) => memory),
    ).toEqual(["fresh", "resumed"]);
    expect(forge.git(forge.repository, "rev-parse", `${BRANCH}^`)).toBe(theirs);
    expect(await forge.files(BRANCH)).toMatchObject({ "cart.txt": lines("again").trim(), "theirs.txt": "x" });
    expect(await forge.pullRequests()).toMatchObject([{ title: "Better" }]);
  });
});

gitHubSuite((makeForge) => {
  test("with `land`, a yes opens and follows, unless it is to a merge here", async () => {
    const { world, forge, user } = await sceneOn(makeForge, { user: { land: "pull_request" } });
    await forge.push("reviewer", { branch: "main", files: { "newer.txt": "x\n" } });
    await user.run();
    await user.run();

    expect(await user.approve("1a")).toMatchObject({ reason_code: "pull_request", pull_request: { following: true } });
    expect(await user.approve("2a", { merge_here: true })).toMatchObject({ outcome: "merged", pull_request: null });

    expect([world.project.has("cart.txt"), world.project.has("newer.txt")]).toEqual([true, false]);
    expect(await forge.pullRequests()).toHaveLength(1);
  });

  test("what is no issue of a known forge is refused, and makes no task", async () => {
    const { forge, user } = await sceneOn(makeForge);
    const number = await forge.openPullRequest("reviewer", { branch: "x", files: { "x.txt": "x\n" }, title: "X" });

    await expect(user.run({ issue: String(number) })).rejects.toThrow("is a pull request");
    await expect(user.run({ issue: "99" })).rejects.toMatchObject({ code: "not_found" });
    await expect(user.run({ issue: "https://forge.invalid/a/b/issues/1" })).rejects.toThrow('add that to "forges"');
    await expect(user.run({ pr: "soon" })).rejects.toThrow("Give its number");
    expect(await user.call("list", {})).toEqual([]);
  });

  test("a draft reads its issue when it starts, and pauses if it can't", async () => {
    const { world, forge, user } = await sceneOn(makeForge);
    const issue = await forge.openIssue("reviewer", "Empty cart", "Fill it.");
    expect(await user.draft({ prompt: "", issue: `#${issue}` })).toMatchObject({ title: "Empty cart" });
    await forge.comment("reviewer", issue, "With apples.");
    forge.fail("offline");

    expect(await user.start()).toMatchObject({ status: "paused", reason_code: "fetch_failed" });
    forge.fail(undefined);
    await user.resume();

    expect(world.agent.prompts[0]).toContain("> With apples.");
  });
}, "on either forge");

giteaSuite((makeForge) => {
  test("no agent, check or hook gets the token, even if the config is broken meanwhile", async () => {
    const record = 'env >> "$HOME/seen"';
    const { world, forge, user } = await sceneOn(makeForge, { config: { setup: [record], checks: [record] } });
    world.project.write({
      ".git/hooks/pre-commit": `#!/bin/sh\n${record}\n`,
      ".git/hooks/pre-push": `#!/bin/sh\n${record}\necho PUSHED >> "$HOME/seen"\n`,
    });
    await user.run();
    await user.pr("1a", { follow: true });
    world.data.write({ "config.json": `${world.data.read("config.json")} oops` });
    await user.send();

    expect(world.home.read("seen")).toContain("PUSHED");
    expect(world.agent.received("start")).toHaveLength(2);
    expect(world.home.read("seen") + JSON.stringify(world.agent.record)).not.toContain(forge.token);
  });
}, "a token in the environment");
