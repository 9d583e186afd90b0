import { rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readJsonLines } from "../support/json-lines.ts";
import { createLatch } from "../support/latch.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { createWorld, type WorldOptions } from "../support/world.ts";

const URL = "https://forge.invalid/project/pull/1";
const BRANCH = "vibe/1a-write-a-file";

/** Records each pull request, lists it from then on, and runs the shell scripts `before` and `after` around it. */
const GH = `#!/usr/bin/env node
const { appendFileSync, existsSync, readFileSync } = require("node:fs");
const { execFileSync } = require("node:child_process");
const args = process.argv.slice(2);
const file = (name) => process.env.HOME + "/" + name;
const hook = (name) => existsSync(file(name)) && execFileSync("sh", [file(name)], { stdio: "inherit" });
if (args[1] === "list") {
  console.log(JSON.stringify(existsSync(file("opened")) ? [{ url: "${URL}", state: "OPEN", headRefOid: "" }] : []));
} else {
  hook("before");
  const body = readFileSync(args[args.indexOf("--body-file") + 1], "utf8");
  appendFileSync(file("opened"), JSON.stringify({ args, body }) + "\\n");
  hook("after");
  console.error("Creating pull request");
  console.log("${URL}");
}
`;

function worldWithRemote(options: WorldOptions = { config: { checks: ["test -f README.md"] } }) {
  const world = createWorld(options);
  const remote = world.folder("remote.git");
  remote.git("init", "--quiet", "--bare");
  world.project.git("remote", "add", "origin", remote.path);
  world.project.git("push", "--quiet", "origin", "main");
  world.bin.write({ gh: GH });
  const opened = (): { args: string[]; body: string }[] => readJsonLines(world.home.file("opened"));
  return { world, remote, opened };
}

async function worldAtGate(options?: WorldOptions) {
  const made = worldWithRemote(options);
  expect(await made.world.user.run({ prompt: "Write a file" })).toMatchObject({ status: "waiting" });
  return made;
}

test("pushes one commit and opens it with the task, plan and checks, leaving the base alone", async () => {
  const { world, remote, opened } = worldWithRemote({
    config: { checks: ["test -f README.md"] },
    script: { turns: [[{ say: "1. Write it down" }], [{ write: "note.txt", text: "note\n" }]] },
  });
  const prompt = "Write a file\n\nKeep $(touch made) and `this` as text.";
  await world.user.run({ prompt, workflow: "plan", gates: ["merge"] });
  const base = world.project.git("rev-parse", "main");

  const done = await world.vibe("pr", "1a", "--draft", "--title=--web");

  expect(done).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(`1a: Pull request opened\n  ${URL}`) });
  const { uuid, outcome, kept_ref } = world.log().state;
  expect(outcome).toBe("pull_request");
  expect(remote.git("log", "--format=%P %(trailers)", `main..${BRANCH}`)).toBe(`${base} Vibe-Run: ${uuid}`);
  expect(remote.git("show", `${BRANCH}:note.txt`)).toBe("note");
  expect(world.project.git("show", `${kept_ref}:note.txt`)).toBe("note");
  expect(world.project.git("rev-parse", "main")).toBe(base);
  const [{ args, body }] = opened() as [{ args: string[]; body: string }];
  expect(args.join(" ")).toMatch(`pr create --base main --head ${BRANCH} --title --web --body-file`);
  expect(args.at(-1)).toBe("--draft");
  expect(body).toContain(
    `## Task\n\n${prompt}\n\n## Plan\n\n1. Write it down\n\n## Checks\n\n- \`test -f README.md\` passed`,
  );

  expect(await world.vibe("pr", "1a")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(URL) });
  expect(opened()).toHaveLength(1);
  world.project.git("pull", "--quiet", "origin", BRANCH);
  expect((await world.vibe("why", "note.txt:1", "--json")).json).toMatchObject({ approval: { by: "cli" } });
});

test("with another process at the gate, stays for the address, and says that unpushed commits go along", async () => {
  const { world } = worldWithRemote();
  world.project.commit({ "local.txt": "not pushed\n" });
  const owner = world.start("run", "Write a file");
  await world.log().gate();

  expect(await world.vibe("pr", "1a")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(URL) });
  expect((await owner.ended).stdout).toContain("also holds 1 commit of your main");
});

test("a yes that opens a pull request isn't called a merge", async () => {
  const { world } = worldWithRemote();
  await world.user.run({ land: "pull_request" });

  const { stdout } = await world.vibe("approve", "1a");

  expect(stdout).toContain("The change was approved by you");
});

test("says beforehand which of the user's commits would go along", async () => {
  const { world, remote } = worldWithRemote();
  world.project.commit({ "local.txt": "not pushed\n" }, "Private work");
  await world.user.run();

  expect((await world.vibe("pr", "1a", "--dry-run")).stdout).toContain(
    '1 commit of your main that origin lacks: "Private work"',
  );
  expect([world.log().state.status, remote.git("branch", "--list", "vibe/*")]).toEqual(["waiting", ""]);
});

test("takes the user's commit message, and another try can change it and stop being a draft", async () => {
  const { world, remote, opened } = await worldAtGate();
  world.home.write({ before: "exit 1" });
  await world.user.pr("1a", { draft: true, commit_message: "First words\n\nMore." });
  expect(remote.git("log", "-1", "--format=%s", BRANCH)).toBe("First words");
  rmSync(world.home.file("before"));

  await world.vibe("pr", "1a", "--no-draft", "--commit-message", "Second words");

  expect(remote.git("log", "--format=%s", `main..${BRANCH}`)).toBe("Second words");
  expect(opened()[0].args.join(" ")).toMatch(/--title First words --body-file \S+$/);
});

test("asks again, and pushes nothing, if the worktree changed after the gate", async () => {
  const { world, remote } = await worldAtGate();
  world.worktree().write({ "late.txt": "unseen\n" });

  expect(await world.user.pr()).toMatchObject({ status: "waiting" });

  expect(world.log().state).toMatchObject({ status: "waiting", changes: { files: 2 } });
  expect(remote.git("branch", "--list", "vibe/*")).toBe("");
});

test("never overwrites somebody else's branch of the same name", async () => {
  const { world, remote } = await worldAtGate();
  remote.git("branch", BRANCH, "main");

  expect((await world.user.pr()).reason).toContain("with other work on it");
  expect((await world.vibe("pr", "1a", "--branch", "mine")).exitCode).toBe(0);

  expect(remote.git("rev-parse", BRANCH)).toBe(remote.git("rev-parse", "mine^"));
});

describe("when gh fails", () => {
  async function worldAfterFailure() {
    const made = await worldAtGate({ script: { turns: ["one", "two"].map((text) => [{ write: "note.txt", text }]) } });
    made.world.home.write({ before: "echo 'Not logged in' >&2; exit 1" });
    expect(await made.world.vibe("pr", "1a")).toMatchObject({
      exitCode: 3,
      stdout: expect.stringContaining("Not logged in"),
    });
    rmSync(made.world.home.file("before"));
    return made;
  }

  test("the run can be changed, and its own branch is replaced", async () => {
    const { world, remote } = await worldAfterFailure();
    await world.user.send("Change it");

    expect(await world.user.pr()).toMatchObject({ status: "done" });
    expect(remote.git("show", `${BRANCH}:note.txt`)).toBe("two");
  });

  test("resuming goes back to the gate, where it can be merged instead", async () => {
    const { world, opened } = await worldAfterFailure();

    expect(await world.user.resume()).toMatchObject({ status: "waiting" });
    await world.user.approve();

    expect(world.log().state.outcome).toBe("merged");
    expect(opened()).toEqual([]);
  });
});

test.for([
  ["during the push", "pr", "../project/.git/hooks/pre-push"],
  ["before gh opens it", "resume", "before"],
  ["after gh has opened it", "pr", "after"],
])("killed %s, %s opens exactly one", async ([, command, hook]) => {
  const { world, remote, opened } = await worldAtGate();
  const latch = createLatch(world);
  world.home.write({ [hook!]: `#!/bin/sh\n${latch.command}\n` });
  const opening = world.start("pr", "1a");
  await latch.reached();
  await opening.stop("SIGKILL");
  expect((await world.user.show()).status).toBe("interrupted");
  expect(world.processes()).toEqual([]);
  latch.open();

  expect((await world.vibe(command!, "1a")).exitCode).toBe(0);

  expect(opened()).toHaveLength(1);
  expect(world.log().state.pull_request).toMatchObject({ url: URL, commit: remote.git("rev-parse", BRANCH) });
  expect(world.project.has("1a.txt")).toBe(false);
});

test("a refusal leaves the gate as it was", async () => {
  const { world } = await worldAtGate();
  const { seq } = world.log().state;
  const asAgent = world.spawn(process.execPath, [BUILT_CLI, "pr", "1a", "--json"], { env: { VIBE_RUN: "1a" } });

  expect((await asAgent.ended).json.error.code).toBe("forbidden");
  expect((await world.vibe("pr", "1a", "--branch", "main")).stderr).toContain("can't come from a branch named main");
  expect((await world.vibe("pr", "1a", "--branch", "a:b")).exitCode).toBe(2);
  expect((await world.vibe("pr", "1a", "--remote", "other")).stderr).toMatch(/: origin\. .*"vibe pr 1a --remote NAME"/);
  world.project.git("remote", "remove", "origin");
  expect((await world.vibe("pr", "1a")).stderr).toContain("no remote");
  world.project.git("remote", "add", "origin", "https://github.com/shop/app.git");
  rmSync(world.bin.file("gh"));
  world.env.PATH = world.bin.path;
  expect((await world.vibe("pr", "1a")).stderr).toContain("not on your PATH");
  expect(world.log().state.seq).toBe(seq);
});

test.for([
  ["with no gh", null],
  ["whose gh doesn't know it", "#!/bin/sh\necho 'none of the git remotes point to a known GitHub host' >&2\nexit 1\n"],
])("on any other remote, %s, pushes and says how to open it, and can push more", async ([, gh]) => {
  const turns = ["one", "two"].map((text) => [{ write: "note.txt", text }]);
  const { world, remote } = await worldAtGate({ script: { turns } });
  remote.write({ "hooks/post-receive": "#!/bin/sh\necho 'To open one, visit:'\necho '  https://forge.invalid/new'\n" });
  if (gh) world.bin.write({ gh });
  else rmSync(world.bin.file("gh"));

  expect(await world.vibe("pr", "1a", "--follow")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(
      /can't follow[^]*1a: Branch pushed\n.*Open the request at https:\/\/forge\.invalid\/new/,
    ),
  });
  await world.user.send("Change it");

  expect(await world.user.pr()).toMatchObject({ outcome: "pushed", pull_request: null });
  expect(remote.git("log", "--format=%s", `main..${BRANCH}`)).toBe("Revise the change\nWrite a file");
});

test("is refused while the checks fail", async () => {
  const { world } = worldWithRemote({ config: { checks: ["false"] } });
  await world.user.run({ prompt: "Write a file" });

  await expect(world.user.pr()).rejects.toThrow("no checked change");
});

test("a key that a hook or gh prints is masked in the traces of a pull request, a landing and an undo", async () => {
  const { world } = worldWithRemote();
  world.env.SOME_API_KEY = "dummy-key-0123456789";
  const printKey = '#!/bin/sh\necho "$SOME_API_KEY"\n';
  writeFileSync(world.project.file(".git/hooks/post-merge"), printKey, { mode: 0o755 });
  world.home.write({ before: `${printKey}exit 1\n` });

  await world.user.run({ prompt: "Write a file" });
  for (const command of ["pr", "resume", "approve", "undo"] as const) await world.user[command]();

  for (const name of ["pull-request", "landing", "undo"]) {
    expect(world.project.read(`.vibe/tool-output/001-write-a-file/1a/${name}.txt`), name).toMatch(/^\[hidden\]$/m);
  }
});
