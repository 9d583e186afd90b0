import { expect, test } from "vitest";
import { createWorld, type World } from "../support/world.ts";

const noticesOf = (world: World, id = "1a") =>
  world
    .log(id)
    .all("notice")
    .map(({ message }) => message);

/** The project has fetched `main` and `release` from a remote, where `release` is a commit ahead. */
function worldWithRemote() {
  const world = createWorld();
  const remote = world.folder("remote");
  remote.git("clone", world.project.path, ".");
  remote.git("switch", "--create", "release");
  const release = remote.commit({ "release.txt": "" });
  remote.git("switch", "main");
  world.project.git("remote", "add", "origin", remote.path);
  world.project.git("fetch", "origin");
  world.project.git("branch", "--set-upstream-to", "origin/main");
  const advance = () => {
    remote.commit({ "theirs.txt": "" });
    world.project.git("fetch", "origin");
  };
  return { world, release, advance };
}

test("uncommitted edits and a base behind its upstream are named beforehand, and on the run", async () => {
  const { world, advance } = worldWithRemote();
  const host = await world.host();
  world.project.write({ ".vibe/config.json": { copy: ["./local/", "*.env"] }, "local/key": "", "my.env": "" });
  expect((await host.call("project", {})).notices).toEqual([]);
  world.project.write({ "README.md": "edited", "new.txt": "" });
  advance();

  const { notices, problems } = await host.call("project", {});
  const { stdout } = await world.vibe("run", "Write a file", "--no-wait");

  expect(problems).toEqual([]);
  expect(notices).toEqual([
    { base: null, uncommitted: 2, message: expect.stringContaining("uncommitted changes to README.md, new.txt.") },
    { base: "main", message: expect.stringContaining("main is 1 commit behind origin/main") },
  ]);
  expect(noticesOf(world)).toEqual(notices.map(({ message }) => message));
  expect(stdout).toMatch(/uncommitted changes[^]*behind origin\/main[^]*Done\./);
});

test("a draft is told of what is left behind when it starts, in the background too", async () => {
  const world = createWorld();
  world.project.write({ "earlier.txt": "" });
  await (await world.host()).call("create", { prompt: "Write a file", draft: true });
  world.project.write({ "README.md": "edited" });

  const { stdout } = await world.vibe("start", "1a", "--detach");
  await world.log().gate();

  expect(stdout).toContain("uncommitted changes to README.md");
  expect(noticesOf(world)).toEqual([expect.stringContaining("uncommitted changes to README.md")]);
});

test("--base origin/release starts there, and lands on a local branch that tracks it", async () => {
  const { world, release } = worldWithRemote();

  const run = await world.vibe("run", "Write a file", "--base", "origin/release", "--gates", "none");

  expect(run).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Made the branch release") });
  expect(world.project.git("rev-parse", "release^", "release@{upstream}")).toBe(`${release}\n${release}`);
  expect(world.project.git("branch", "--show-current")).toBe("main");
});

test("a base that only a remote has is offered, is made once for a race, and not by looking", async () => {
  const { world, release } = worldWithRemote();
  world.project.write({ ".vibe/config.json": { base: "release" } });
  const host = await world.host();
  expect(await host.call("project", {})).toMatchObject({ remote_branches: ["origin/release"], problems: [] });
  await expect(host.call("create", { prompt: "Fix", agent: "nobody" })).rejects.toThrow("nobody");
  expect(world.project.git("branch", "--list", "release")).toBe("");

  const runs = await host.call("race", { prompt: "Fix", entrants: [{}, {}, {}], draft: true });

  expect(runs.map(({ base }) => base)).toEqual(["release", "release", "release"]);
  expect(world.project.git("rev-parse", "release")).toBe(release);
});

test("a local branch behind the remote's is moved forward, unless that takes a merge or changes files", async () => {
  const { world, release, advance } = worldWithRemote();
  const host = await world.host();
  const from = (base: string) => host.call("create", { prompt: "Fix", base, draft: true });
  world.project.git("branch", "release");
  world.project.git("remote", "set-head", "origin", "main");

  await from("main");
  await host.call("edit", { run: "1a", prompt: "Fix", base: "origin/release" });
  expect(world.project.git("rev-parse", "release")).toBe(release);
  expect(noticesOf(world)).toEqual([expect.stringContaining("Moved your branch release forward by 1 commit")]);
  expect((await from("origin/HEAD")).base).toBe("main");

  advance();
  await expect(from("origin/main")).rejects.toThrow('Run "git merge --ff-only origin/main" there');
  const own = world.project.commit({ "mine.txt": "" });
  world.project.git("switch", "--detach");
  await expect(from("origin/main")).rejects.toThrow("1 commit behind it and has 1 commit of its own");
  expect(world.project.git("rev-parse", "main")).toBe(own);
  await expect(from("origin/nothing")).rejects.toThrow("git fetch");
});
