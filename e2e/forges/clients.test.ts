import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../engine/forges/connect.ts";
import { ForgeError, type Line } from "../../engine/forges/forge.ts";
import { jsonReply, PAGE_SIZE } from "../support/forges/front.ts";
import { GiteaRunner } from "../support/forges/gitea-runner.ts";
import type { TestGitea } from "../support/forges/gitea.ts";
import type { TestGitHub } from "../support/forges/github.ts";
import { giteaSuite, gitHubSuite, type MakeForge, type TestForge } from "../support/forges/index.ts";
import type { ForgeOptions } from "../support/forges/test-forge.ts";
import { commandLines } from "../support/processes.ts";
import { createWorld } from "../support/world.ts";

const MORE_THAN_A_PAGE = Array.from({ length: PAGE_SIZE + 2 }, (_, index) => `item ${index}`);

async function setUp<Made extends TestForge>(makeForge: MakeForge<Made>, options?: ForgeOptions) {
  const world = createWorld({ files: { "a.txt": "one\ntwo\nthree\n" } });
  const forge = await makeForge(world, options);
  const cacheFile = world.root.file("answers.json");
  const reconnect = (line: Partial<Line> = {}) =>
    connect(forge.site, { env: world.env, dataDir: world.data.path, cacheFile, ...line });
  const { repository } = forge;
  const head = { repository: forge.origin, branch: "vibe/a+b" };
  const request = { head, base: "main", title: "Say 2", body: "Because `$(it)` is ✓\n@file", draft: false };

  /** Pushes a branch as the user would. */
  function push(text = "one\n2\nthree\n"): string {
    const commit = world.project.commit({ "a.txt": text }, "Say 2");
    world.project.git("push", "origin", `HEAD:refs/heads/${head.branch}`);
    return commit;
  }

  async function open(draft = false) {
    push();
    const pull = await reconnect().open(repository, { ...request, draft });
    await forge.settled();
    return pull;
  }

  return { world, forge, client: reconnect(), reconnect, repository, head, request, push, open };
}

async function troubleOf(asking: Promise<unknown>) {
  const error = await asking.catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(ForgeError);
  return (error as ForgeError).trouble;
}

/** Another host, which notes the credentials of each request that it gets. */
async function startBystander() {
  const seen: (string | undefined)[] = [];
  const server = createServer((request, response) => {
    seen.push(request.headers.authorization);
    response.end("[]");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}

function onEitherForge(makeForge: MakeForge): void {
  test("tells who the user is and what the repository allows, asking for the user once", async () => {
    const { forge, client, repository } = await setUp(makeForge);

    expect([await client.user(), await client.user()]).toEqual(["dev", "dev"]);
    expect(forge.requests).toHaveLength(1);
    expect(await client.repository(repository.toUpperCase())).toEqual({
      name: repository,
      defaultBranch: "main",
      mergeMethods: forge.site.kind === "github" ? ["squash", "merge", "rebase"] : ["merge", "squash", "rebase"],
      mayPush: true,
    });
    await expect(client.repository("dev/nothing")).rejects.toMatchObject({ code: "not_found", status: 404 });
  });

  test.for([false, true])("knows who may write (from a fork: %s)", async (fork) => {
    const { world, forge, client, repository } = await setUp(makeForge, { fork });
    const ask = (user: string) => client.mayWrite(repository, user);

    expect(await Promise.all(["dev", "Reviewer", "stranger", "ghost"].map(ask))).toEqual([!fork, true, false, false]);
    const asked = forge.requests.length;
    expect(await ask("stranger")).toBe(false);
    expect(forge.requests).toHaveLength(asked);
    if (fork) expect(() => world.project.git("push", "upstream", "main:other")).toThrow(/denied/i);
  });

  test("doesn't take trouble for a lack of permission, or remember it", async () => {
    const { forge, client, repository } = await setUp(makeForge);
    const hold = forge.hold("GET", /permission$/, "before");
    const trouble = troubleOf(client.mayWrite(repository, "reviewer"));
    await hold.reached;
    hold.drop();

    expect((await trouble).kind).toBe("offline");
    expect(await client.mayWrite(repository, "reviewer")).toBe(true);
  });

  test("reads issues and their comments, on every page", async () => {
    const { forge, client, repository, open } = await setUp(makeForge);
    for (const title of MORE_THAN_A_PAGE) await forge.openIssue("stranger", title, "It breaks.");
    await forge.close(2);
    const { number } = await open();
    // Gitea's times are in whole seconds, so it is changed until it is the only one of its second.
    const texts: string[] = [];
    await expect
      .poll(async () => {
        texts.push(`comment ${texts.length}`);
        await forge.comment("reviewer", 1, texts.at(-1)!);
        return texts.length > PAGE_SIZE && (await client.topics(repository, 1)).map((topic) => topic.number);
      })
      .toEqual([1]);

    const topics = await client.topics(repository, 50);
    expect(topics.map((topic) => topic.number).toSorted((a, b) => a - b)).toEqual([1, 3, 4, 5, 6, 7, number]);
    expect(await client.issue(repository, 1)).toEqual({ ...topics[0], body: "It breaks.", isOpen: true });
    expect(topics[0]).toMatchObject({
      kind: "issue",
      author: "stranger",
      url: `${forge.site.url}/${repository}/issues/1`,
    });
    expect(await client.issue(repository, 2)).toMatchObject({ isOpen: false });
    expect(await client.issue(repository, number)).toMatchObject({ kind: "pull_request" });
    expect((await client.issueComments(repository, 1)).map(({ text }) => text)).toEqual(texts);
  });

  test.for([false, true])("opens, finds and edits a pull request (from a fork: %s)", async (fork) => {
    const { forge, client, repository, head, request, push } = await setUp(makeForge, { fork });
    await forge.openPullRequest("stranger", { branch: head.branch, files: { "b.txt": "b\n" }, title: "Another" });
    await forge.push("reviewer", { branch: "release", files: { "c.txt": "c\n" } });
    const commit = push();
    expect(await client.find(repository, head, commit)).toBeUndefined();

    const { title, body } = request;
    const opened = await client.open(repository, request);
    expect(opened).toMatchObject({ number: 2, state: "open", title, body, head, commit, author: "dev", draft: false });
    expect(opened.mergedCommit).toBeUndefined();
    expect(await client.find(repository, head, "0".repeat(40))).toMatchObject({ number: 2, url: opened.url });
    const second = await troubleOf(client.open(repository, request));
    expect(second).toEqual({ kind: "refused", message: expect.stringContaining("already exists") });

    await client.edit(repository, 2, { title: "Say two", base: "release" });
    expect(await forge.pullRequests()).toMatchObject([
      { owner: "stranger", title: "Another" },
      { owner: "dev", title: "Say two", body, base: "release" },
    ]);
    await client.edit(repository, 2, { body: "" });
    expect(await client.pullRequest(repository, 2)).toMatchObject({ title: "Say two", body: "", base: "release" });
  });

  test("tells whether maintainers may push to a fork's branch", async () => {
    const { forge, client, repository } = await setUp(makeForge);
    for (const letsMaintainersPush of [false, true]) {
      const branch = `lets-${letsMaintainersPush}`;
      const proposal = { branch, files: { "b.txt": "b\n" }, title: "Add b", letsMaintainersPush };
      const pull = await client.pullRequest(repository, await forge.openPullRequest("stranger", proposal));
      expect(pull).toMatchObject({ author: "stranger", letsMaintainersPush });

      const pushing = forge.push("dev", { ...pull.head!, files: { "b.txt": "c\n" } });
      expect(await pushing.then(Boolean, () => false)).toBe(letsMaintainersPush);
    }
  });

  test("keeps a draft a draft under a new title", async () => {
    const { forge, client, repository, open } = await setUp(makeForge);
    expect(await open(true)).toMatchObject({ draft: true, title: "Say 2" });

    await client.edit(repository, 1, { title: "Say two" });

    expect(await forge.pullRequests()).toMatchObject([{ draft: true, title: "Say two" }]);
  });

  test.for([false, true])("finds an ended pull request only by its last commit (from a fork: %s)", async (fork) => {
    const { world, forge, client, repository, head, push, open } = await setUp(makeForge, { fork });
    const { number, commit } = await open();
    await forge.close(number);
    const later = push("later\n");

    expect(await client.find(repository, head, later)).toBeUndefined();
    expect(await client.find(repository, head, commit)).toMatchObject({ number, state: "closed", commit });

    const second = await client.open(repository, { head, base: "main", title: "Again", body: "", draft: false });
    await forge.settled();
    await forge.merge(second.number, "merge");
    world.project.git("push", "origin", `:${head.branch}`);
    const mergedCommit = await forge.tip("main");
    expect(await client.find(repository, head, later)).toMatchObject({ state: "merged", commit: later, mergedCommit });
  });

  test("sees a reviewer's push, and a conflict with the base", async () => {
    const { forge, client, repository, head, open } = await setUp(makeForge);
    const { number } = await open();
    const look = () => client.pullRequest(repository, number);

    await forge.push("reviewer", { branch: head.branch, files: { "b.txt": "b\n" } });
    const commit = await forge.push("reviewer", { branch: head.branch, files: { "c.txt": "c\n" }, force: true });
    await expect.poll(look).toMatchObject({ commit, mergeable: "yes" });
    expect(Object.keys(await forge.files(`refs/pull/${number}/head`))).toEqual(["README.md", "a.txt", "c.txt"]);

    await forge.push("reviewer", { branch: "main", files: { "a.txt": "one\nII\nthree\n" } });
    expect(await look()).toMatchObject({ mergeable: "conflict" });
  });

  test("reads the discussion, and the verdicts that stand", async () => {
    const { forge, client, repository, open } = await setUp(makeForge);
    const { number, commit } = await open();
    await forge.comment("stranger", number, "Nice");
    const comments = [
      { path: "a.txt", line: 2, text: "Spell it" },
      { path: "a.txt", line: 2, text: "This was right", side: "old" as const },
    ];
    await forge.review("reviewer", number, { verdict: "changes_requested", text: "Not yet", comments });
    await forge.review("dev", number, {
      pending: true,
      text: "Unsent",
      comments: [{ ...comments[0]!, text: "Unsent" }],
    });

    const first = await client.discussion(repository, number);
    expect(first.reviews).toEqual([{ author: "reviewer", verdict: "changes_requested" }]);
    expect(first.comments.toSorted((a, b) => a.text.localeCompare(b.text))).toMatchObject([
      { author: "stranger", text: "Nice" },
      { author: "reviewer", text: "Not yet", verdict: "changes_requested" },
      { text: "Spell it", place: { path: "a.txt", line: 2, side: "new", commit } },
      { text: "This was right", place: { path: "a.txt", line: 2, side: "old", commit } },
    ]);

    await forge.review("reviewer", number, { verdict: "approved" });
    for (const text of MORE_THAN_A_PAGE) await forge.review("reviewer", number, { text });
    const second = await client.discussion(repository, number);
    expect(second.reviews).toEqual([{ author: "reviewer", verdict: "approved" }]);
    expect(second.comments.slice(4).map(({ text }) => text)).toEqual(MORE_THAN_A_PAGE);
    expect(second.comments.slice(0, 4).map(({ id }) => id)).toEqual(first.comments.map(({ id }) => id));
    expect(new Set(second.comments.map(({ id }) => id)).size).toBe(second.comments.length);
  });

  test("replies in a comment's thread, or else in the conversation", async () => {
    const { forge, client, repository, open } = await setUp(makeForge, { fork: true });
    const { number } = await open();
    await forge.review("reviewer", number, { comments: [{ path: "a.txt", line: 2, text: "Why?" }] });
    const replyToLast = async (text: string) =>
      client.reply(repository, number, (await client.discussion(repository, number)).comments.at(-1)!, text);

    await replyToLast("Shorter");
    await replyToLast("And clearer");
    await client.reply(repository, number, {}, "Done");

    expect(await forge.comments(number)).toEqual([
      { author: "dev", text: "Done" },
      { author: "reviewer", text: "Why?", path: "a.txt", line: 2 },
      { author: "dev", text: "Shorter", path: "a.txt", line: 2 },
      { author: "dev", text: "And clearer", path: "a.txt", line: 2 },
    ]);
  });

  test("gives the latest result of each job, and its log as plain text", async () => {
    const { forge, client, repository, open } = await setUp(makeForge, { fork: true });
    const { commit } = await open();
    expect(await client.jobs(repository, commit)).toEqual([]);
    await forge.setStatus(commit, "test", "passed", "An earlier try");
    for (const name of MORE_THAN_A_PAGE) await forge.setStatus(commit, name, "passed");
    await forge.setStatus(commit, "build", "pending");
    await forge.setStatus(commit, "test", "failed", "\u001B[31mFAIL\u001B[0m a.test.ts\nexpected 2");

    expect(await client.jobs(repository, commit)).toMatchObject([
      { name: "build", state: "pending" },
      ...MORE_THAN_A_PAGE.map((name) => ({ name, state: "passed" })),
      { name: "test", state: "failed" },
    ]);
    expect(await client.log(repository, commit, "test")).toBe("FAIL a.test.ts\nexpected 2");
    expect(await client.log(repository, commit, "build")).toBe("");
    expect(await client.log(repository, commit, "unknown")).toBe("");
  });

  test.for([
    ["squash", 3],
    ["merge", 5],
    ["rebase", 4],
  ] as const)("merges by %s, but not a branch that has moved", async ([method, commits]) => {
    const { forge, client, repository, request, push } = await setUp(makeForge);
    const issue = await forge.openIssue("stranger", "Say 2", "");
    await forge.push("reviewer", { branch: "main", files: { "b.txt": "b\n" } });
    const stale = push();
    const { number } = await client.open(repository, { ...request, body: `Closes #${issue}` });
    const commit = push("2\n");
    await forge.settled();

    const refusal = { status: 409, trouble: { kind: "refused" } };
    await expect(client.merge(repository, number, { method, commit: stale })).rejects.toMatchObject(refusal);
    await client.merge(repository, number, { method, commit });

    const mergedCommit = await forge.tip("main");
    expect(await client.pullRequest(repository, number)).toMatchObject({ state: "merged", commit, mergedCommit });
    expect(await forge.files("main")).toMatchObject({ "a.txt": "2", "b.txt": "b" });
    expect(await forge.log("main")).toHaveLength(commits);
    await expect.poll(() => forge.issueState(issue)).toBe("closed");
  });

  test("follows a renamed repository, to read and to write", async () => {
    const { forge, client, repository, head, open } = await setUp(makeForge);
    const { number, commit } = await open();

    await forge.rename("renamed");

    expect(await client.repository(repository)).toMatchObject({ name: "dev/renamed" });
    expect(await client.find(repository, head, commit)).toMatchObject({ number });
    await client.reply(repository, number, {}, "Still here");
    expect(await client.issueComments(repository, number)).toMatchObject([{ text: "Still here" }]);
  });

  test("names each trouble the same way each time, and recovers", async () => {
    const { forge, reconnect } = await setUp(makeForge);
    const portal = { headers: { "content-type": "text/html" }, body: "<html>Accept our terms</html>" };
    const cases = [
      ["offline", "offline"],
      [jsonReply(502, { message: "Bad gateway" }), "offline"],
      [{ status: 200, ...portal }, "offline"],
      [{ status: 403, ...portal }, "offline"],
      ["signed_out", "signed_out"],
      [jsonReply(403, { message: `${forge.token} lacks a scope` }), "refused"],
    ] as const;

    for (const [failure, kind] of cases) {
      forge.fail(failure);
      const trouble = await troubleOf(reconnect().user());
      expect(trouble.kind).toBe(kind);
      expect(trouble.message).not.toContain(forge.token);
      expect(await troubleOf(reconnect().reply(forge.repository, 1, {}, "Hello"))).toEqual(trouble);
    }
    forge.fail(undefined);
    expect(await reconnect().user()).toBe("dev");
  });

  test("says what to do without a token, or with a wrong one", async () => {
    const { world, forge, reconnect } = await setUp(makeForge);
    const variable = forge.site.token_env ?? "GH_TOKEN";
    const { [variable]: _token, ...env } = world.env;
    const trouble = { kind: "signed_out", message: expect.stringContaining(forge.site.token_env ?? "gh auth login") };

    expect(await troubleOf(reconnect({ env }).user())).toEqual(trouble);
    expect(forge.requests).toEqual([]);
    expect(await troubleOf(reconnect({ env: { ...env, [variable]: "wrong" } }).user())).toEqual(trouble);
  });

  test("asks nothing on any connection until a rate limit ends", async () => {
    const { world, forge, client, reconnect } = await setUp(makeForge);
    forge.fail("limited", 600);
    const trouble = await troubleOf(client.user());
    forge.fail(undefined);

    expect(trouble.kind).toBe("limited");
    expect(Date.parse(trouble.until!) - Date.now()).toBeGreaterThan(500_000);
    expect(await troubleOf(reconnect({ cacheFile: undefined }).user())).toEqual(trouble);
    expect(forge.requests).toHaveLength(1);

    const briefly = reconnect({ dataDir: world.folder("other-data").path });
    forge.fail("limited", 1);
    expect((await troubleOf(briefly.user())).kind).toBe("limited");
    forge.fail(undefined);
    await expect.poll(() => briefly.user()).toBe("dev");
    expect(forge.requests).toHaveLength(3);
  });

  test("stops at an abort, though the forge may have acted", async () => {
    const { world, forge, reconnect, repository, request, push } = await setUp(makeForge);
    push();
    const hold = forge.hold("POST", /\/pulls$/, "after");
    const stopping = new AbortController();
    const opening = reconnect({ signal: stopping.signal }).open(repository, request);
    await hold.reached;

    stopping.abort(new Error("Stopped"));

    await expect(opening).rejects.toThrow("Stopped");
    expect(world.processes()).toEqual([]);
    expect(await forge.pullRequests()).toHaveLength(1);
  });

  test("refuses an answer that is too large", async () => {
    const { forge, client } = await setUp(makeForge);
    forge.fail(jsonReply(200, { id: 1, login: "x".repeat(17 * 2 ** 20) }));

    expect(await troubleOf(client.user())).toEqual({ kind: "refused", message: expect.stringContaining("16 MiB") });
  });
}

function onlyOnGitHub(makeForge: MakeForge<TestGitHub>): void {
  test("asks only whether answers have changed, and does without a damaged cache", async () => {
    const { world, forge, client, reconnect, repository } = await setUp(makeForge);
    const number = await forge.openIssue("dev", "Slow", "");
    for (const text of MORE_THAN_A_PAGE) await forge.comment("reviewer", number, text);
    const first = await client.issueComments(repository, number);
    const look = async () => {
      forge.requests.length = 0;
      const comments = await reconnect().issueComments(repository, number);
      return { comments, statuses: forge.requests.map(({ status }) => status) };
    };

    expect(await look()).toEqual({ comments: first, statuses: [304, 304] });
    await forge.comment("reviewer", number, "More");
    expect(await look()).toMatchObject({ comments: [...first, { text: "More" }], statuses: [304, 200] });
    expect(world.root.read("answers.json")).not.toContain(forge.token);
    world.root.write({ "answers.json": '{"answers":[["' });
    expect((await look()).statuses).toEqual([200, 200]);
  });

  test("gives an Enterprise host its own token, on no command line, whatever else is set", async () => {
    const { world, forge, reconnect, repository } = await setUp(makeForge, { enterprise: "git.example.test" });
    const others = { GH_TOKEN: "other", GH_ENTERPRISE_TOKEN: "other", GH_HOST: "other.example.test", GH_REPO: "a/b" };
    const looks = { GH_FORCE_TTY: "80", GH_DEBUG: "api", CLICOLOR_FORCE: "1", GH_PAGER: "rev", PAGER: "rev" };
    const hold = forge.hold("GET", /./, "before");
    const asking = reconnect({ env: { ...world.env, ...others, ...looks } }).repository(repository);
    await hold.reached;

    const [gh] = world.processes();
    const commandLine = commandLines().get(gh!.pid)!;
    expect(commandLine).toContain("--hostname git.example.test");
    expect(commandLine).not.toContain(forge.token);
    hold.release();
    expect(await asking).toMatchObject({ name: repository });
  });

  test("says how to get gh", async () => {
    const { world, reconnect } = await setUp(makeForge);

    const trouble = await troubleOf(reconnect({ env: { ...world.env, PATH: world.home.path } }).user());

    expect(trouble).toEqual({ kind: "signed_out", message: expect.stringContaining("Install GitHub's gh") });
  });

  test("lists the job that failed before those that were cancelled for it", async () => {
    const { forge, client, repository } = await setUp(makeForge);
    const commit = (await forge.tip("main"))!;
    await forge.setStatus(commit, "test (linux)", "failed", "", { state: "cancelled" });
    await forge.setStatus(commit, "test (windows)", "failed");

    expect(await client.jobs(repository, commit)).toMatchObject([{ name: "test (windows)" }, { name: "test (linux)" }]);
  });

  test("reads other apps' check runs and commit statuses, and the end of a long log", async () => {
    const { forge, client, repository } = await setUp(makeForge);
    const commit = (await forge.tip("main"))!;
    const url = "https://ci.example.test/1";
    await forge.setStatus(commit, "lint", "failed", "2 problems", { kind: "app" });
    await forge.setStatus(commit, "deploy", "failed", "No quota", { kind: "status", url });
    await forge.setStatus(commit, "deploy", "passed");
    await forge.setStatus(commit, "test", "failed", `${`${"x".repeat(999)}\n`.repeat(20_000)}The end`);

    expect((await client.jobs(repository, commit))[0]).toEqual({ name: "deploy", state: "failed", url });
    expect(await client.log(repository, commit, "deploy")).toBe("No quota");
    expect(await client.log(repository, commit, "lint")).toBe("2 problems");
    const log = await client.log(repository, commit, "test");
    expect([log.length, log.slice(-9)]).toEqual([2 ** 20, "x\nThe end"]);
  });

  test("tells a fork from its parent when one organisation has both", async () => {
    const { forge, client, repository, request } = await setUp(makeForge);
    forge.state.create("dev/sibling", ["dev"], forge.held);
    const head = { repository: "dev/sibling", branch: "fix" };
    await forge.openPullRequest("dev", { branch: "fix", files: { "b.txt": "b\n" }, title: "From the parent" });
    const commit = await forge.push("dev", { ...head, files: { "c.txt": "c\n" } });

    expect(await client.find(repository, head, commit)).toBeUndefined();
    expect(await client.open(repository, { ...request, head })).toMatchObject({ number: 2, head, commit });
  });

  test("lets a contributor trust a person's collaborators, but not all whom an organisation can assign", async () => {
    const { forge, client, reconnect, repository } = await setUp(makeForge, { fork: true });
    forge.held.writers.push("stranger");
    expect(await client.mayWrite(repository, "stranger")).toBe(true);

    Object.assign(forge.held, { writers: ["reviewer"], isOrganisations: true });
    expect(await reconnect().mayWrite(repository, "stranger")).toBe(false);
  });

  test("the local GitHub notices what the real one would not accept", async () => {
    const { world, forge, repository } = await setUp(makeForge);
    const pulls = `repos/${repository}/pulls`;

    for (const args of [["nothing"], [`${pulls}?state=merged`], [`${pulls}?branch=a`], [pulls, "-f", "head=a"]]) {
      await world.spawn("gh", ["api", ...args]).ended;
    }

    expect(forge.server.mismatches.splice(0)).toEqual([
      expect.stringContaining("no such route"),
      expect.stringContaining("allowed values"),
      expect.stringContaining("additional properties"),
      expect.stringContaining("required property 'base'"),
    ]);
  });
}

function onlyOnGitea(makeForge: MakeForge<TestGitea>): void {
  test("takes an address with a trailing slash", async () => {
    const { world, forge } = await setUp(makeForge);
    const site = { ...forge.site, url: `${forge.site.url}/` };

    expect(await connect(site, { env: world.env, dataDir: world.data.path }).user()).toBe("dev");
  });

  test("asks no other host, whether a redirect, a Link or a status names it", async () => {
    const { forge, client, repository } = await setUp(makeForge);
    const { url, seen } = await startBystander();
    const commit = (await forge.tip("main"))!;
    const status = { context: "ci", state: "failure", description: "Red", target_url: `${url}/actions/runs/1/jobs/0` };
    await forge.server.api("dev", "POST", `/repos/${repository}/statuses/${commit}`, status);

    expect(await client.log(repository, commit, "ci")).toBe("Red");
    forge.fail({ status: 307, headers: { location: `${url}/forge/api/v1/user` } });
    expect((await troubleOf(client.user())).kind).toBe("offline");
    const comment = { id: 1, body: "Hello", html_url: url, created_at: "2026-01-01T00:00:00Z", user: null };
    forge.fail(jsonReply(200, [comment], { link: `<${url}/?page=2>; rel="next"` }));
    expect(await client.issueComments(repository, 1)).toMatchObject([{ author: "ghost", text: "Hello" }]);
    expect(seen).toEqual([]);
  });

  test("reads a review's comments only once", async () => {
    const { forge, client, reconnect, repository, open } = await setUp(makeForge);
    const { number } = await open();
    await forge.review("reviewer", number, {
      comments: MORE_THAN_A_PAGE.map((text) => ({ path: "a.txt", line: 2, text })),
    });

    const first = await client.discussion(repository, number);

    expect(first.comments.map(({ text }) => text)).toEqual(MORE_THAN_A_PAGE);
    expect(await reconnect().discussion(repository, number)).toEqual(first);
    expect(forge.requests.filter(({ path }) => /reviews\/\d+\/comments/.test(path))).toHaveLength(1);
  });

  test("doesn't submit the user's unfinished review with a reply", async () => {
    const { forge, client, repository, open } = await setUp(makeForge);
    const { number } = await open();
    await forge.review("reviewer", number, { comments: [{ path: "a.txt", line: 2, text: "Why?" }] });
    await forge.review("dev", number, {
      pending: true,
      text: "Unsent",
      comments: [{ path: "a.txt", line: 2, text: "Unsent" }],
    });

    await client.reply(repository, number, (await client.discussion(repository, number)).comments[0]!, "Shorter");

    expect((await forge.comments(number)).map(({ text }) => text)).toEqual(["Shorter", "Why?"]);
  });

  test("tries a merge again while Gitea is still checking", async () => {
    const { forge, client, repository, open } = await setUp(makeForge);
    const { number, commit } = await open();
    forge.fail(jsonReply(405, { message: "Please try again later" }));
    const hold = forge.hold("POST", /merge$/, "after");
    const merging = client.merge(repository, number, { method: "squash", commit });
    await hold.reached;

    forge.fail(undefined);
    hold.release();
    await merging;

    expect(await forge.pullRequests()).toMatchObject([{ state: "merged" }]);
  });

  test("proves who may write in an organisation, to a user who is no admin", async () => {
    const { forge, reconnect } = await setUp(makeForge);
    const asOwner = (method: string, path: string, body?: object) => forge.server.api("reviewer", method, path, body);
    const people = ["reviewer", "coder", "reader", "triager", "guest", "onlooker", "stranger"];
    for (const person of people.slice(1, -1)) await forge.server.addUser(person);
    await asOwner("POST", "/orgs", { username: "acme" });
    await asOwner("POST", "/orgs/acme/repos", { name: "app" });
    await asOwner("PUT", "/repos/acme/app/collaborators/guest", { permission: "write" });
    await asOwner("PUT", "/repos/acme/app/collaborators/onlooker", { permission: "read" });
    const addTeam = async (member: string, units_map: object) => {
      const team = { name: `${member}s`, permission: "read", includes_all_repositories: true, units_map };
      const { id } = await asOwner("POST", "/orgs/acme/teams", team);
      await asOwner("PUT", `/teams/${id}/members/${member}`);
      return id as number;
    };
    const writers = async () => {
      const client = reconnect();
      const may = await Promise.all(people.map((person) => client.mayWrite("acme/app", person)));
      return people.filter((_, index) => may[index]);
    };

    const coders = await addTeam("coder", { "repo.code": "write", "repo.pulls": "write" });
    expect(await writers()).toEqual(["reviewer", "coder", "guest"]);

    // From here on, Gitea also lets those be assigned who can't push, and an outsider is shown no team's members.
    await addTeam("reader", { "repo.code": "read", "repo.pulls": "read" });
    await addTeam("triager", { "repo.issues": "write" });
    expect(await writers()).toEqual(["reviewer"]);

    await asOwner("PUT", `/teams/${coders}/members/dev`);
    expect(await writers()).toEqual(["reviewer", "coder", "guest"]);

    await asOwner("PUT", "/repos/acme/app/collaborators/dev", { permission: "admin" });
    expect(await writers()).toEqual(["reviewer", "coder", "guest"]);
  });

  test("trusts a person's collaborators only if they may write", async () => {
    const { forge, reconnect, repository } = await setUp(makeForge, { fork: true });
    for (const permission of ["read", "write"]) {
      await forge.server.api("reviewer", "PUT", `/repos/${repository}/collaborators/stranger`, { permission });
      expect(await reconnect().mayWrite(repository, "stranger")).toBe(permission === "write");
    }
  });

  test.for([false, true])("reads the log of a job of Actions (from a fork: %s)", async (fork) => {
    const { forge, client, repository } = await setUp(makeForge, { fork });
    const runner = await GiteaRunner.register(forge.server, repository);
    const job = { "runs-on": "test", steps: [{ run: "true" }] };
    const workflow = JSON.stringify({ name: "CI", on: "push", jobs: { lint: job, unit: job } });
    const commit = await forge.push("reviewer", { branch: "main", files: { ".gitea/workflows/ci.yml": workflow } });

    for (const _ of ["lint", "unit"]) await runner.failNextJob((name) => [`\u001B[31m${name}\u001B[0m`, "failed"]);

    await expect
      .poll(() => client.jobs(repository, commit))
      .toEqual(
        ["lint", "unit"].map((name) => ({
          name: `CI / ${name} (push)`,
          state: "failed",
          url: expect.stringContaining(`${forge.site.url}/${repository}/actions/runs/`),
        })),
      );
    expect(await client.log(repository, commit, "CI / lint (push)")).toBe("lint\nfailed\n");
    expect(await client.log(repository, commit, "CI / unit (push)")).toBe("unit\nfailed\n");
  });
}

gitHubSuite((makeForge) => {
  onEitherForge(makeForge);
  onlyOnGitHub(makeForge);
});

giteaSuite((makeForge) => {
  onEitherForge(makeForge);
  onlyOnGitea(makeForge);
});
