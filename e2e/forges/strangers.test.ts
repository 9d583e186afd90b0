import { expect, test } from "vitest";
import { forgeSuites } from "../support/forges/index.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { followedOn, sceneOn, writes } from "./scene.ts";

const ASKS_TRUST = { status: "waiting", approvals: [{ kind: "trust" }] };
const THEIRS = { branch: "patch", files: { "theirs.txt": "x\n" }, title: "A patch", letsMaintainersPush: true };

forgeSuites((makeForge) => {
  test("a stranger's comment reaches the agent only when the user sends it", async () => {
    const { world, forge, user, sync, comments } = await followedOn(makeForge);
    await forge.comment("stranger", 1, "SECRET wish");
    await forge.review("stranger", 1, { comments: [{ path: "cart.txt", line: 1, text: "SECRET line" }] });
    await forge.comment("reviewer", 1, "A fair point");

    await sync();

    expect(world.agent.prompts).toMatchObject([expect.anything(), expect.stringContaining("A fair point")]);
    const asAgent = (...args: string[]) =>
      world.spawn(process.execPath, [BUILT_CLI, ...args], { env: { VIBE_RUN: "1a" } }).ended;
    const readable = await Promise.all([asAgent("comments", "1a"), asAgent("events", "1a")]);
    const { text: brief } = await user.call("brief", { run: "1a" });
    expect([...world.agent.prompts, brief, ...readable.map(({ stdout }) => stdout)].join()).not.toContain("SECRET");
    const { comment } = (await comments()).find(({ text }) => text === "SECRET line")!;
    expect((await asAgent("comments", "1a", "--send", String(comment), "--json")).json.error.code).toBe("forbidden");

    await user.drive("sendComments", { run: "1a", comments: [comment] });

    expect(world.agent.prompts[2]).toContain("> SECRET line");
    expect(world.agent.prompts.join()).not.toContain("SECRET wish");
  });

  test("a stranger's comment on an issue is left out, unless all are asked for", async () => {
    const { world, forge, user } = await sceneOn(makeForge);
    const issue = String(await forge.openIssue("stranger", "Empty", "Fill it."));
    await forge.comment("stranger", Number(issue), "SECRET wish");

    await user.run({ issue });
    await user.run({ issue, all_comments: true });

    expect(world.agent.prompts.map((prompt) => prompt.includes("SECRET"))).toEqual([false, true]);
    expect(world.log().all("notice")).toMatchObject([{ message: expect.stringContaining("1 comment by stranger") }]);
  });

  test("nothing runs on a stranger's branch before a yes, and each new push needs another", async () => {
    const { world, forge, user, sync } = await sceneOn(makeForge, {
      config: { setup: ['ls >> "$HOME/ran"'], checks: ['ls >> "$HOME/ran"'], teardown: ['ls >> "$HOME/ran"'] },
      script: { turns: [[writes("mine\n")]] },
    });
    const pr = String(await forge.openPullRequest("stranger", THEIRS));
    const fork = forge.repository.replace(/^\w+/, "stranger");

    expect(await user.run({ pr, gates: [], land: "pull_request" })).toMatchObject(ASKS_TRUST);
    expect(await user.changed()).toEqual(["theirs.txt"]);
    await expect(user.call("shell", { run: "1a" })).rejects.toThrow("worktree");
    expect(await user.send("Get on with it")).toMatchObject(ASKS_TRUST);
    await user.reject();
    await user.discard();
    await user.undo();
    expect(await user.resume()).toMatchObject(ASKS_TRUST);
    expect([world.home.has("ran"), world.agent.record, world.log().types.includes("worktree_ready")]).toEqual([
      false,
      [],
      false,
    ]);

    expect(await user.approve()).toMatchObject({ approvals: [{ kind: "merge" }] });
    await user.approve();
    expect(await forge.files("patch", fork)).toMatchObject({ "theirs.txt": "x", "cart.txt": "mine" });

    await forge.push("stranger", { branch: "patch", files: { "later.txt": "x\n" }, repository: fork });
    expect(await sync()).toMatchObject(ASKS_TRUST);
    expect([await user.changed(), world.worktree().has("later.txt")]).toEqual([["later.txt"], false]);
    expect(await user.approve()).toMatchObject({ reason_code: "pull_request" });
    expect(world.home.read("ran")).toContain("later.txt");
  });

  test("a review asks about a stranger's branch, and not about a colleague's", async () => {
    const { world, forge, user } = await sceneOn(makeForge, {
      script: { turns: [[{ shell: 'cp theirs.txt "$HOME/{run}"' }, { say: "Fine." }]] },
    });
    const numbers = [
      await forge.openPullRequest("reviewer", THEIRS),
      await forge.openPullRequest("stranger", { ...THEIRS, branch: "other" }),
    ];
    world.project.write({ "README.md": "uncommitted\n" });

    expect(await user.ask({ prompt: "", pr: String(numbers[0]) })).toMatchObject({
      outcome: "answered",
      changes: { files: 1 },
    });
    expect(await user.ask({ prompt: "", pr: String(numbers[1]) })).toMatchObject(ASKS_TRUST);
    expect([world.home.has("1a"), world.home.has("2a")]).toEqual([true, false]);
    expect(await user.approve("2a")).toMatchObject({ outcome: "answered", pull_request: null });
  });
});
