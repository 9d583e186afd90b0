import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Folder } from "../support/folder.ts";
import { addSubmodule, keptFiles, shellTurns, userOf } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";

const COMMIT_IN_LIB = "cd lib && echo fixed > lib.txt && git commit -qam Fix && cd ..";

function usersLib({ project, env }: World): Folder {
  return new Folder(project.file("lib"), env);
}

test("the worktree has the user's submodules, nested ones and unpushed commits too, with no remote", async () => {
  const world = createWorld({ config: { checks: ["grep unpushed lib/lib.txt && grep first lib/inner/lib.txt"] } });
  const remote = addSubmodule(world);
  const inner = addSubmodule(world, "inner", usersLib(world));
  usersLib(world).commit({ "lib.txt": "unpushed\n" });
  world.project.git("commit", "--quiet", "--all", "--message", "Bump");
  for (const { path } of [remote, inner]) rmSync(path, { recursive: true });
  const user = await userOf(world);

  expect((await user.run()).approvals).toMatchObject([{ left_out: [], changes: { files: 1 } }]);
  expect(world.worktree().git("-C", "lib", "remote", "get-url", "origin")).toBe(remote.path);

  expect(await user.approve()).toMatchObject({ outcome: "merged", kept_files: [] });
  expect(world.project.git("status", "--porcelain")).toBe("");
});

test("an edit in a submodule is named at the gate, and kept", async () => {
  const world = createWorld({
    config: { checks: ["grep fixed lib/lib.txt"] },
    script: shellTurns("echo fixed > lib/lib.txt && touch a"),
  });
  addSubmodule(world);
  const user = await userOf(world);

  expect((await user.run()).approvals[0]!.left_out).toEqual(["lib/lib.txt"]);

  expect(keptFiles(await user.approve())).toEqual([{ "lib/lib.txt": "fixed\n" }]);
});

test("a commit in a submodule lands as a pointer to a commit that the user's submodule has", async () => {
  const world = createWorld({ script: shellTurns(COMMIT_IN_LIB) });
  addSubmodule(world);

  expect((await (await userOf(world)).run({ gates: [] })).outcome).toBe("merged");

  usersLib(world).git("gc", "--quiet", "--prune=now");
  expect(usersLib(world).git("show", `${world.project.git("rev-parse", "main:lib")}:lib.txt`)).toBe("fixed");
  expect(world.log().all("notice")).toMatchObject([{ message: expect.stringContaining("Push it before") }]);
});

test("a commit in a submodule that only setup checked out doesn't land, and is kept in a whole repository", async () => {
  const world = createWorld({
    config: { setup: ["git -c protocol.file.allow=always submodule update --init"] },
    script: shellTurns(`${COMMIT_IN_LIB} && touch a && git add -A && git commit -qm Mine`),
  });
  addSubmodule(world);
  world.project.git("submodule", "deinit", "--quiet", "lib");
  const user = await userOf(world);

  expect((await user.run()).approvals[0]!.left_out).toEqual(["lib/"]);
  const { kept_files } = await user.approve();

  expect(world.project.git("show", "--name-only", "--format=", "main")).toBe("a");
  expect(world.project.git("-C", `${kept_files[0]!.folder}/lib`, "log", "-1", "--format=%s")).toBe("Fix");
});

test("a file in a submodule that nobody has checked out is kept", async () => {
  const world = createWorld({ script: shellTurns("echo mine > lib/new.txt && touch a") });
  addSubmodule(world);
  world.project.git("submodule", "deinit", "--quiet", "lib");

  expect(keptFiles(await (await userOf(world)).run({ gates: [] }))).toEqual([{ "lib/new.txt": "mine\n" }]);
});

test.for([
  { state: "follows it", shell: "touch a", text: "newer\n" },
  { state: "has an edit in the way", shell: "touch a && echo mine > lib/lib.txt", text: "mine\n" },
])("a base that moves a submodule isn't moved back, when the worktree's $state", async ({ shell, text }) => {
  const world = createWorld({ config: { checks: ["cp lib/lib.txt ~/seen"] }, script: shellTurns(shell) });
  addSubmodule(world);
  const user = await userOf(world);
  await user.run();
  const newer = usersLib(world).commit({ "lib.txt": "newer\n" });
  world.project.git("commit", "--quiet", "--all", "--message", "Bump");

  expect((await user.approve()).outcome).toBe("merged");

  expect(world.project.git("rev-parse", "main:lib")).toBe(newer);
  expect(world.home.read("seen")).toBe(text);
});

test("a rewind takes a submodule back too", async () => {
  const world = createWorld({ script: shellTurns("touch a", COMMIT_IN_LIB) });
  addSubmodule(world);
  const user = await userOf(world);
  await user.run();
  await user.send();
  expect(await user.changed()).toEqual(["a", "lib"]);

  await user.host.call("rewind", { run: "1a", turn: 1 });
  await user.resume();

  expect(world.worktree().read("lib/lib.txt")).toBe("first\n");
  expect(await user.changed()).toEqual(["a"]);
});

test("a change that puts a link in a submodule's place waits for the user's work in it", async () => {
  const world = createWorld({ script: shellTurns("git rm -qf lib && ln -s README.md lib") });
  addSubmodule(world);
  const user = await userOf(world);
  await user.run();
  usersLib(world).write({ "lib.txt": "edited\n", notes: "mine\n" });

  expect((await user.approve()).reason).toMatch(/in the way: lib\/notes.*lib\/lib.txt/);
  expect(world.project.read("lib/lib.txt")).toBe("edited\n");

  usersLib(world).git("stash", "--quiet", "--include-untracked");
  expect((await user.resume()).outcome).toBe("merged");
});

test.for([
  { what: "a file", files: { lib: "file\n" } },
  { what: "a folder", files: { "lib/lib.txt": "vendored\n" } },
])("an edit in a submodule is kept when the base puts $what in its place", async ({ files }) => {
  const world = createWorld({ script: shellTurns("echo mine > lib/lib.txt && touch a") });
  addSubmodule(world);
  const user = await userOf(world);
  await user.run();
  world.project.git("rm", "--quiet", "lib");
  world.project.commit(files as Record<string, string>);

  const run = await user.approve();

  expect(run.outcome).toBe("merged");
  expect(keptFiles(run)).toEqual([{ "lib/lib.txt": "mine\n" }]);
  expect(world.project.git("show", "--name-only", "--format=", "main")).toBe("a");
});

test("a rewind that keeps a submodule which only the run checked out doesn't delete it from the base", async () => {
  const checkOut = "git -c protocol.file.allow=always submodule update -q --init";
  const world = createWorld({ script: shellTurns("touch a", `${checkOut} && ${COMMIT_IN_LIB} && touch b`) });
  addSubmodule(world);
  world.project.git("submodule", "deinit", "--quiet", "lib");
  const user = await userOf(world);
  await user.run();
  await user.send();

  await user.host.call("rewind", { run: "1a", turn: 1 });

  expect(keptFiles(await user.resume())).toEqual([{ "lib/lib.txt": "fixed\n" }]);
  expect(await user.changed()).toEqual(["a"]);
});

test("a commit in a nested submodule is copied into the user's too", async () => {
  const inner = "cd lib/inner && echo fixed > lib.txt && git commit -qam Fix";
  const world = createWorld({ script: shellTurns(`${inner} && cd .. && git commit -qam Bump`) });
  addSubmodule(world);
  addSubmodule(world, "inner", usersLib(world));
  world.project.git("commit", "--quiet", "--all", "--message", "Bump");

  expect((await (await userOf(world)).run({ gates: [] })).outcome).toBe("merged");

  world.project.git("submodule", "update", "--quiet", "--recursive", "--no-fetch");
  expect(world.project.read("lib/inner/lib.txt")).toBe("fixed\n");
});
