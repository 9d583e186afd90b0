// What colleagues and forges do to a pull request at awkward moments.
import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { describeStatus } from "../../engine/contract/status.ts";
import type { TestGitHub } from "../support/forges/github.ts";
import { gitHubSuite } from "../support/forges/index.ts";
import type { World } from "../support/world.ts";
import { BRANCH, followedOn, lines, sceneOn, writes } from "./scene.ts";

const WAITING = { status: "paused", reason_code: "pull_request" };
const CLOSED = { status: "paused", reason_code: "pull_request_closed" };

/** Does something to the run's branch in the user's own checkout, and pushes the result over it. */
function redo({ project }: World, forge: TestGitHub, ...args: string[]): string {
  project.git("fetch", "--quiet", "origin");
  project.git("switch", "--quiet", "--detach", `origin/${BRANCH}`);
  project.git(...args);
  project.git("push", "--quiet", "--force", "origin", `HEAD:${BRANCH}`);
  project.git("switch", "--quiet", "main");
  return forge.git(forge.repository, "rev-parse", BRANCH);
}

gitHubSuite((makeForge) => {
  test("a commit that is dropped from the branch leaves the run, and comes back if it is restored", async () => {
    const { world, forge, sync, commit } = await followedOn(makeForge);
    const theirs = await forge.push("reviewer", { branch: BRANCH, files: { "oops.txt": "x\n" } });
    await sync();

    redo(world, forge, "reset", "--hard", commit);
    expect(await sync()).toMatchObject({ ...WAITING, pull_request: { commit }, changes: { files: 1 } });
    expect(world.worktree().has("oops.txt")).toBe(false);

    redo(world, forge, "reset", "--hard", theirs);
    expect(await sync()).toMatchObject({ ...WAITING, pull_request: { commit: theirs }, changes: { files: 2 } });
  });

  test("a commit that is dropped from under unpushed work goes to the agent once", async () => {
    const turns = [[writes(lines("mine on theirs"))], [writes(lines("mine"))]];
    const { world, forge, user, sync, commit } = await followedOn(makeForge, { turns });
    await forge.push("reviewer", { branch: BRANCH, files: { "cart.txt": lines("theirs"), "oops.txt": "x\n" } });
    await sync();
    await user.send();

    redo(world, forge, "reset", "--hard", commit);

    expect(await sync()).toMatchObject({ status: "waiting", pull_request: { commit }, changes: { files: 1 } });
    expect(world.agent.prompts).toHaveLength(3);
  });

  test.for(["merge", "rebase"])("a %s onto a later base, and its undoing, are no change of the run's", async (how) => {
    const { world, forge, user, sync, commit } = await followedOn(makeForge, { turns: [[writes(lines("mine"))]] });
    const { base_commit } = await user.show();
    const later = await forge.push("reviewer", { branch: "main", files: { "other.txt": "x\n" } });

    redo(world, forge, how, later);
    expect(await sync()).toMatchObject({ ...WAITING, base_commit: later, changes: { files: 1 } });
    redo(world, forge, "reset", "--hard", commit);
    expect(await sync()).toMatchObject({ ...WAITING, base_commit, changes: { files: 1 } });

    await user.send();
    await user.approve();
    expect(forge.git(forge.repository, "log", "-1", "--format=%P", BRANCH)).toBe(commit);
    expect(forge.git(forge.repository, "diff", "--name-only", commit, BRANCH)).toBe("cart.txt");
  });

  test("a refused push says so, and its retry opens no other pull request if this one has just been closed", async () => {
    const { forge, user } = await followedOn(makeForge, { turns: [[writes(lines("mine"))]] });
    await user.send();
    forge.held.bare.write({ pushers: "" });
    expect(describeStatus(await user.approve())).toBe("Can't update #1");
    await forge.close(1);

    expect(await user.pr("1a", { title: "Better" })).toMatchObject(CLOSED);
    expect(await forge.pullRequests()).toHaveLength(1);
  });

  test("a deleted branch is pushed again for another pull request", async () => {
    const { world, forge, user, sync, commit } = await followedOn(makeForge);
    world.project.git("push", "--quiet", "origin", `:${BRANCH}`);

    expect(await sync()).toMatchObject(CLOSED);
    expect(await user.pr()).toMatchObject({ ...WAITING, pull_request: { number: 2, commit } });
    expect(await forge.tip(BRANCH)).toBe(commit);
  });

  test("the run goes with a pull request that is given another base", async () => {
    const { forge, user, sync } = await followedOn(makeForge, { turns: [[writes("both\n")]] });
    await forge.push("reviewer", { branch: "release", files: { "cart.txt": "theirs\n" } });
    Object.assign(forge.held.issues[0]!, { base: "release" });

    expect(await sync()).toMatchObject({ base: "release", approvals: [{ commit_message: "Merge release" }] });
    await user.approve();
    await forge.close(1);
    await sync();
    await user.pr();
    expect((await forge.pullRequests())[1]?.base).toBe("release");

    await user.cancel();
    await forge.merge(2);
    expect(await sync()).toMatchObject({ outcome: "merged", merged_commit: await forge.tip("release") });
  });

  test("red CI waits for its log while the forge can't be reached", async () => {
    const { world, forge, user, sync, commit } = await followedOn(makeForge, { turns: [[writes(lines("fixed"))]] });
    await user.cancel();
    await forge.setStatus(commit, "unit", "failed", "expected 2");
    await sync();
    forge.fail("offline");

    expect(await user.resume()).toMatchObject({ ...WAITING, pull_request: { trouble: { kind: "offline" } } });
    forge.fail(undefined);
    await sync();

    expect(world.agent.prompts.slice(1)).toEqual([expect.stringContaining("> expected 2")]);
  });

  test("an issue stays a quotation in a brief, and is closed by a text that replaces the template's", async () => {
    const { world, forge, user } = await sceneOn(makeForge);
    world.project.write({ "shared.md": "Shared words\n" });
    symlinkSync("shared.md", world.project.file("pull_request_template.md"));
    world.project.git("add", ".");
    world.project.git("commit", "--quiet", "--message", "Link a template");
    await user.run({ issue: String(await forge.openIssue("stranger", "Empty", "Fill it.")) });
    const body = async () => (await forge.pullRequests())[0]?.body;

    expect((await user.call("brief", { run: "1a" })).text).toMatch(/Other people wrote it[^]*> Fill it\./);
    await user.pr("1a", { follow: true });
    expect(await body()).toContain("Shared words");
    await user.pr("1a", { body: "Mine" });
    expect(await body()).toBe("Mine\n\nCloses #1\n");
  });
}, "upsets on a forge");
