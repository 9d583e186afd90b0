import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { forgeSuites, gitHubSuite } from "../support/forges/index.ts";
import { localRunner, moveTo, runnerSuites } from "../support/runners/index.ts";
import { sandboxRunner } from "../support/runners/sandbox.ts";
import { BRANCH, followedOn, lines, sceneOn, writes } from "./scene.ts";

const WAITING = { status: "paused", reason_code: "pull_request" };
const AT_GATE = { status: "waiting", approvals: [{ kind: "merge" }] };

forgeSuites((makeForge) => {
  test("a base that conflicts is merged in, resolved, and pushed as a merge", async () => {
    const { world, forge, user, sync, commit } = await followedOn(makeForge, { turns: [[writes("both\n")]] });
    const base = await forge.push("reviewer", {
      branch: "main",
      files: { "cart.txt": "theirs\n", "other.txt": "x\n" },
    });

    expect(await sync()).toMatchObject({ ...AT_GATE, base_commit: base, changes: { files: 1 } });
    expect(world.agent.prompts[1]).toContain("- cart.txt");
    expect(await user.approve()).toMatchObject(WAITING);

    expect(forge.git(forge.repository, "log", "-1", "--format=%P %s", BRANCH)).toBe(`${commit} ${base} Merge main`);
    expect(await forge.files(BRANCH)).toMatchObject({ "cart.txt": "both", "other.txt": "x" });
    expect((await sync()).pull_request?.status?.mergeable).toBe("yes");
  });

  test("closed, it pauses; reopened, it waits again; and another can be opened", async () => {
    const { forge, user, sync } = await followedOn(makeForge);

    await forge.close(1);
    expect(await sync()).toMatchObject({
      reason_code: "pull_request_closed",
      reason: expect.stringContaining("#1 was closed"),
    });
    await forge.reopen(1);
    expect(await sync()).toMatchObject(WAITING);
    await forge.close(1);
    await sync();

    expect(await user.pr()).toMatchObject({ ...WAITING, pull_request: { number: 2, following: true } });
    expect((await forge.pullRequests()).map(({ state }) => state)).toEqual(["closed", "open"]);
  });

  test.for(["offline", "signed_out", "limited"] as const)("being %s is a state, which ends by itself", async (kind) => {
    const { world, forge, sync, commit } = await followedOn(makeForge);
    await forge.setStatus(commit, "unit", "passed");
    await sync();
    forge.fail(kind);

    await sync();
    const troubled = await sync();
    forge.fail(undefined);

    expect(troubled).toMatchObject({
      ...WAITING,
      pull_request: { trouble: { kind }, status: { jobs: [{ name: "unit" }] } },
    });
    await expect.poll(async () => (await sync()).pull_request?.trouble, { interval: 250 }).toBeNull();
    expect(
      world
        .log()
        .all("forge_troubled")
        .map(({ trouble }) => trouble?.kind),
    ).toEqual([kind, undefined]);
  });
});

gitHubSuite((makeForge) => {
  runnerSuites([localRunner, sandboxRunner], (runner) => {
    test("the agent gets the end of a long log, and the name of its file only if it can read that", async () => {
      const { world, forge, user, sync } = await sceneOn(makeForge, { turns: [[writes(lines("fixed"))]] });
      await moveTo(runner, world);
      await user.run();
      const { pull_request } = await user.pr("1a", { follow: true });
      const log = `The start\n${"Compiling\n".repeat(3000)}The end`;
      await forge.setStatus(pull_request!.commit, "unit", "failed", log);

      expect(await sync()).toMatchObject(AT_GATE);

      const prompt = world.agent.prompts[1]!;
      expect(prompt).toContain("> The end");
      expect(prompt).not.toContain("The start");
      const file = /whole log is in (\S+),/.exec(prompt)?.[1];
      expect(file && readFileSync(file, "utf8").trim()).toBe(runner === localRunner ? log : undefined);
    });
  });

  test("a look that finds nothing new is conditional, and logs nothing", async () => {
    const { world, forge, user, sync } = await followedOn(makeForge);
    const { seq } = await sync();
    const before = forge.requests.length;

    await sync();

    expect(new Set(forge.requests.slice(before).map(({ status }) => status))).toEqual(new Set([304]));
    expect(world.log().state.seq).toBe(seq);
    expect((await user.call("following", { run: "1a" })).asked_at! > world.log().state.updated_at).toBe(true);
  });

  test("a push that races with the user's yes is taken in first, and the result is asked about again", async () => {
    const { world, forge, user } = await followedOn(makeForge, { turns: [[writes(lines("mine"))]] });
    await user.send();
    const theirs = await forge.push("reviewer", { branch: BRANCH, files: { "cart.txt": lines("one", "theirs") } });

    expect(await user.approve()).toMatchObject({ ...AT_GATE, approvals: [{ changes: { additions: 1 } }] });
    expect(await forge.tip(BRANCH)).toBe(theirs);
    await user.approve();

    expect(forge.git(forge.repository, "rev-parse", `${BRANCH}^`)).toBe(theirs);
    expect((await forge.files(BRANCH))["cart.txt"]).toBe(lines("mine", "theirs").trim());
    expect(world.agent.prompts).toHaveLength(2);
  });

  test("a push that conflicts with unpushed work goes to the agent, and a rewind can't undo it", async () => {
    const { world, forge, user, sync } = await followedOn(makeForge, {
      turns: [[writes(lines("mine"))], [writes(lines("both"))]],
    });
    await user.send();
    const theirs = await forge.push("reviewer", { branch: BRANCH, files: { "cart.txt": lines("theirs") } });

    expect(await sync()).toMatchObject({ ...AT_GATE, pull_request: { commit: theirs } });
    expect(world.log().all("conflicts_found")).toMatchObject([{ pushed: true, files: ["cart.txt"] }]);
    await expect(user.rewind(1)).rejects.toThrow("has no turn 1");
    await user.approve();

    expect(forge.git(forge.repository, "rev-parse", `${BRANCH}^`)).toBe(theirs);
  });

  test("a force push is taken as it is, and nothing that it dropped comes back", async () => {
    const { world, forge, sync } = await followedOn(makeForge);
    const theirs = await forge.push("reviewer", { branch: BRANCH, files: { "instead.txt": "x\n" }, force: true });

    expect(await sync()).toMatchObject({ ...WAITING, pull_request: { commit: theirs }, changes: { files: 1 } });
    expect([world.worktree().has("cart.txt"), world.worktree().has("instead.txt")]).toEqual([false, true]);
  });

  test("a review that asks for no change ends in no gate, and its comments are given once", async () => {
    const { world, forge, user, sync, comments } = await followedOn(makeForge, {
      turns: [[{ say: "```reply 1\nBy design.\n```" }], [writes(`zero\n${lines()}`)]],
    });
    await forge.review("reviewer", 1, { comments: [{ path: "cart.txt", line: 2, text: "Why two?" }] });

    expect([await sync(), await sync()]).toMatchObject([WAITING, WAITING]);
    await user.call("dropReply", { run: "1a", comment: 1 });
    await user.send();

    expect(world.agent.prompts.filter((prompt) => prompt.includes("Why two?"))).toHaveLength(1);
    expect(await comments()).toMatchObject([{ fate: "sent", place: { line: 2 }, line: 3, draft: null }]);
    expect(await forge.comments(1)).toHaveLength(1);
  });

  test("CI that the agent doesn't fix pauses the run, until the job passes", async () => {
    const { forge, sync, commit } = await followedOn(makeForge, { turns: [[{ say: "It is flaky." }]] });
    await forge.setStatus(commit, "unit", "failed", "timeout");

    expect(await sync()).toMatchObject({
      reason_code: "ci_failed",
      reason: expect.stringMatching(/changed nothing[^]*flaky/),
    });
    await forge.setStatus(commit, "unit", "passed");
    expect(await sync()).toMatchObject(WAITING);
  });

  test("the user's config lets a fix for CI go unasked, but not one that edits CI", async () => {
    const turns = [[writes(lines("fixed"))], [writes("on: never\n", ".github/workflows/ci.yml")]];
    const { forge, sync, commit } = await followedOn(makeForge, { turns, user: { push_ci_fixes: true } });
    await forge.setStatus(commit, "unit", "failed");

    expect(await sync()).toMatchObject(WAITING);
    expect((await forge.log(BRANCH))[0]).toBe("Fix CI");
    await forge.setStatus((await forge.tip(BRANCH))!, "unit", "failed");
    expect(await sync()).toMatchObject(AT_GATE);
  });

  test("merged while a fix waits at the gate, it ends and keeps the fix", async () => {
    const { world, forge, user, sync } = await followedOn(makeForge, { turns: [[writes("later\n")]] });
    await user.send();
    await forge.merge(1, "rebase");

    const run = await sync();

    expect(run).toMatchObject({ outcome: "merged", merged_commit: await forge.tip("main") });
    expect(world.project.git("show", `${run.kept_ref}:cart.txt`)).toBe("later");
    expect(world.log().all("notice").at(-1)?.message).toContain(
      `without its later work, which is kept at ${run.kept_ref}`,
    );
    await expect(user.undo()).rejects.toThrow("Revert it there");
  });

  test("what is merged from Vibe is the commit that the user saw", async () => {
    const { forge, user, commit } = await followedOn(makeForge);
    await forge.push("reviewer", { branch: BRANCH, files: { "late.txt": "x\n" } });

    await expect(user.call("mergePullRequest", { run: "1a", commit })).rejects.toMatchObject({ code: "wrong_state" });
    expect((await forge.pullRequests())[0]?.state).toBe("open");
  });

  test("following can stop while offline, and begin again", async () => {
    const { forge, user, sync } = await followedOn(makeForge);
    forge.fail("offline");

    expect(await user.pr("1a", { follow: false })).toMatchObject({ outcome: "pull_request", worktree: null });
    forge.fail(undefined);
    await expect(sync()).rejects.toMatchObject({ remedy: { action: "follow" } });
    expect(await user.pr("1a", { follow: true })).toMatchObject({
      ...WAITING,
      pull_request: { status: { state: "open" } },
    });
  });
}, "on either forge");
