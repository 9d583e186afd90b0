import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { keptFiles, shellTurns, userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

test("an ignored file that a check depends on is named at the gate, and kept when the run lands", async () => {
  const world = createWorld({
    files: { ".gitignore": "lib/\n" },
    config: { checks: ["test -e src/lib/util.js"] },
    script: shellTurns("mkdir -p src/lib && echo util > src/lib/util.js && echo main > src/main.js"),
  });

  await world.vibe("run", "Add a helper", "--no-wait");
  expect((await world.vibe("show", "1a")).stdout).toContain("In the worktree but not in the change: src/lib/util.js");
  const landed = await world.vibe("approve", "1a");

  const run = world.log().state;
  expect(run.outcome).toBe("merged");
  expect(keptFiles(run)).toEqual([{ "src/lib/util.js": "util\n" }]);
  expect(landed.stdout).toContain(`kept in ${run.kept_files[0]!.folder}: src/lib/util.js`);
});

test("an edit to a copied file is named and kept, and a copied file that is as it was is not", async () => {
  const world = createWorld({
    files: { ".gitignore": ".env*\n" },
    config: { copy: [".env*"] },
    script: shellTurns("echo NEW=1 >> .env && touch a"),
  });
  world.project.write({ ".env": "OLD=1\n", ".env.test": "TEST=1\n" });
  const user = await userOf(world);

  expect((await user.run()).approvals[0]!.left_out).toEqual([".env"]);

  expect(keptFiles(await user.approve())).toEqual([{ ".env": "OLD=1\nNEW=1\n" }]);
  expect(world.project.read(".env")).toBe("OLD=1\n");
});

test("caches, and the folders that setup and checks made, are dropped, but not what the agent put in them", async () => {
  const caches = "mkdir -p node_modules/x target && touch node_modules/x/i.js target/CACHEDIR.TAG target/big";
  const world = createWorld({
    files: { ".gitignore": "node_modules\ntarget\ndata\nout\n*.log\n" },
    config: { setup: ["mkdir data && touch data/seed setup.log"], checks: ["mkdir -p out && date +%N > out/report"] },
    script: shellTurns(`${caches} && echo mine > data/result && touch a`, "touch b"),
  });
  const user = await userOf(world);
  await user.run();

  expect((await user.send()).approvals[0]!.left_out).toEqual(["data/result"]);

  expect(keptFiles(await user.approve())).toEqual([{ "data/result": "mine\n" }]);
  expect(readdirSync(world.data.file("worktrees"))).toEqual([]);
});

test("a run that leaves nothing behind keeps no folder", async () => {
  const world = createWorld({ files: { ".gitignore": "out\n" }, config: { checks: ["mkdir -p out && touch out/a"] } });

  expect(await (await userOf(world)).run({ gates: [] })).toMatchObject({ outcome: "merged", kept_files: [] });
  expect(world.data.has("left-out")).toBe(false);
});

test("a check that rewrites the agent's ignored file doesn't make it the check's", async () => {
  const world = createWorld({
    files: { ".gitignore": "lib\n" },
    config: { checks: ["echo formatted >> lib/util.js"] },
    script: shellTurns("mkdir lib && echo util > lib/util.js && touch a"),
  });

  expect(keptFiles(await (await userOf(world)).run({ gates: [] }))).toEqual([{ "lib/util.js": "util\nformatted\n" }]);
});

test("an agent that writes only ignored files is not said to have changed nothing", async () => {
  const world = createWorld({ files: { ".gitignore": "*.md\n" }, script: shellTurns("echo notes > NOTES.md") });

  expect((await (await userOf(world)).run()).reason).toContain("only NOTES.md");
});

describe("what git status doesn't show is kept:", () => {
  test.for([
    {
      what: "an edit that is assumed unchanged",
      file: "README.md",
      hide: "git update-index --assume-unchanged README.md",
    },
    { what: "an edit marked skip-worktree", file: "README.md", hide: "git update-index --skip-worktree README.md" },
    { what: "a file in the exclude list", file: "x", hide: 'echo x >> "$(git rev-parse --git-path info/exclude)"' },
    { what: "a folder that ignores itself", file: "d/x", hide: "mkdir d && echo '*' > d/.gitignore" },
  ])("$what", async ({ file, hide }) => {
    const world = createWorld({ script: shellTurns(`${hide} && echo marker > ${file} && touch a`) });
    const user = await userOf(world);

    expect((await user.run()).approvals[0]!.left_out).toContain(file);

    expect(keptFiles(await user.approve())).toMatchObject([{ [file]: "marker\n" }]);
  });

  test("an ignored file whose name isn't UTF-8", async () => {
    const world = createWorld({
      files: { ".gitignore": "out\n" },
      script: shellTurns(`mkdir out && echo marker > "out/$(printf 'caf\\351')" && touch a`),
    });

    const { kept_files } = await (await userOf(world)).run({ gates: [] });

    expect(readFileSync(Buffer.from(`${kept_files[0]!.folder}/out/caf\u00e9`, "latin1"), "utf8")).toBe("marker\n");
  });
});

describe("a repository that the agent makes", () => {
  const INIT = "git init -q app && cd app && echo app > main.js && git add . && git commit -qm App && cd ..";

  test.for([
    { how: "stages", next: "git add -A" },
    { how: "commits", next: "git add -A && git commit -qm Mine" },
  ])("and $how lands as no empty gitlink, and is kept with its commits", async ({ next }) => {
    const world = createWorld({ script: shellTurns(`${INIT} && touch a && ${next} 2>/dev/null`) });
    const user = await userOf(world);

    expect((await user.run()).approvals[0]!.left_out).toEqual(["app/"]);
    const run = await user.approve();

    expect(world.project.git("ls-files")).toBe("README.md\na");
    expect(keptFiles(run)).toEqual([{ "app/main.js": "app\n" }]);
    expect(world.project.git("-C", `${run.kept_files[0]!.folder}/app`, "log", "--format=%s")).toBe("App");
  });

  test("in a folder that the project tracks keeps its commits", async () => {
    const world = createWorld({ files: { "app/old.js": "old\n" }, script: shellTurns(INIT) });

    const run = await (await userOf(world)).run({ gates: [] });

    expect(world.project.read("app/main.js")).toBe("app\n");
    expect(world.project.git("-C", `${run.kept_files[0]!.folder}/app`, "log", "--format=%s")).toBe("App");
  });
});

test("discarding again after an undo keeps both sets of files", async () => {
  const write = (text: string) =>
    `git init -q app && echo ${text} > app/x && echo ${text} > notes.log && touch ${text}`;
  const world = createWorld({ files: { ".gitignore": "*.log\n" }, script: shellTurns(write("one"), write("two")) });
  const user = await userOf(world);
  await user.run();
  await user.discard();
  await user.undo();
  await user.send();

  expect(keptFiles(await user.discard())).toEqual([
    { "app/x": "one\n", "notes.log": "one\n" },
    { "app/x": "two\n", "notes.log": "two\n" },
  ]);
});

describe("an ignored file is kept before git writes over it", () => {
  test("as the base is merged in", async () => {
    const world = createWorld({
      files: { ".gitignore": "*.log\n" },
      script: shellTurns("echo mine > x.log && touch a"),
    });
    const user = await userOf(world);
    await user.run();
    world.project.commit({ "x.log": "theirs\n" });

    const run = await user.approve();

    expect(run.outcome).toBe("merged");
    expect(keptFiles(run)).toEqual([{ "x.log": "mine\n" }]);
  });

  test("in a rewind", async () => {
    const untrack = "git rm -q --cached x && echo x > .gitignore && echo later > x";
    const world = createWorld({ script: shellTurns("echo first > x", untrack) });
    const user = await userOf(world);
    await user.run();
    await user.send();

    expect(keptFiles(await user.host.call("rewind", { run: "1a", turn: 1 }))).toEqual([{ x: "later\n" }]);
    expect(world.worktree().read("x")).toBe("first\n");
  });
});

test.for([
  { what: "in the place of a tracked file", shell: "rm app && git init -q app", last: "git commit -qm App" },
  { what: "in the place of a tracked file, with no commit", shell: "rm app && git init -q app", last: "true" },
  { what: "that is a Python environment too", shell: "git init -q env && touch env/pyvenv.cfg", last: "true" },
])("a repository $what is kept", async ({ shell, last }) => {
  const folder = shell.includes("env") ? "env" : "app";
  const work = `(cd ${folder} && echo mine > main.js && git add . && ${last})`;
  const world = createWorld({ files: { app: "old\n" }, script: shellTurns(`${shell} && ${work} && touch a`) });
  const user = await userOf(world);

  expect((await user.run()).approvals[0]!.left_out).toEqual([`${folder}/`]);

  expect(keptFiles(await user.approve())).toMatchObject([{ [`${folder}/main.js`]: "mine\n" }]);
});

test("a check that rewrites the agent's files in a folder of copy or setup doesn't make them the check's", async () => {
  const world = createWorld({
    files: { ".gitignore": "local\ndata\n" },
    config: { copy: ["local"], setup: ["mkdir data && touch data/seed"], checks: ["sed -i s/x/y/ local/* data/*"] },
    script: shellTurns("echo x >> local/old && echo x > local/new && echo x > data/new && touch a"),
  });
  world.project.write({ "local/old": "old\n", "local/same": "same\n" });

  expect(keptFiles(await (await userOf(world)).run({ gates: [] }))).toEqual([
    { "data/new": "y\n", "local/new": "y\n", "local/old": "old\ny\n" },
  ]);
});
