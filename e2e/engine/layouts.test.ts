import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { Host } from "../../engine/host/host.ts";
import type { Folder } from "../support/folder.ts";
import { passingUserOf } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";

function bareLayout(world: World): Folder {
  const top = world.folder("layout");
  top.git("clone", "--bare", world.project.path, ".bare");
  top.write({ ".git": "gitdir: ./.bare\n" });
  return top;
}

/** Each makes a checkout of the world's project, and gives its folder. */
const LAYOUTS: Record<string, (world: World) => Folder> = {
  "a plain checkout": (world) => world.project,
  "a linked worktree"(world) {
    world.project.git("worktree", "add", "../linked");
    return world.folder("linked");
  },
  "a worktree of a bare repository"(world) {
    bareLayout(world).git("worktree", "add", "main");
    return world.folder("layout/main");
  },
  "a submodule"(world) {
    const outer = world.folder("outer");
    outer.git("init");
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", world.project.path, "inner");
    return world.folder("outer/inner");
  },
  "a checkout with a separate git folder"(world) {
    world.root.git("clone", "--separate-git-dir", "apart.git", world.project.path, "apart");
    return world.folder("apart");
  },
};

test.for(Object.keys(LAYOUTS))("anywhere in a run's worktree leads to its project, if that is %s", async (layout) => {
  const world = createWorld({ files: { "src/a.js": "" }, script: { turns: [[{ write: "a.txt", text: "a" }]] } });
  const project = LAYOUTS[layout](world);
  const { worktree } = await passingUserOf(world, project.path).run();
  world.root.git("init", `${worktree}/src/nested`);

  const nested = await world.host(`${worktree}/src/nested`);
  expect(await nested.call("show", { run: "1a" })).toMatchObject({ worktree });

  const rootOf = async (folder: string) => (await new Host(world.env).open(folder)).root;
  expect(await rootOf(worktree!)).toBe(project.path);
  rmSync(`${worktree}/.git`);
  expect(await rootOf(`${worktree}/src`)).toBe(project.path);
});

test("git alone leads back to the project of a run that an earlier release started", async () => {
  const world = createWorld();
  const project = LAYOUTS["a submodule"](world);
  const { worktree } = await passingUserOf(world, project.path).run();
  const host = new Host(world.env);
  rmSync(world.data.file("projects"), { recursive: true, force: true });

  expect((await host.open(worktree!)).root).toBe(project.path);
});

test("a folder that is in a repository but in no checkout is told where to go", async () => {
  const world = createWorld();
  const top = bareLayout(world);
  const open = (folder: string) => new Host(world.env).open(folder);
  await expect(open(top.path)).rejects.toThrow(/bare repository.*git worktree add/);
  top.git("worktree", "add", "main");

  const { error } = (await world.vibe("list", "--json", "-C", top.path)).json;

  expect(error).toMatchObject({ code: "not_a_repository", message: expect.stringContaining(top.file("main")) });
  await expect(open(world.project.file(".git/refs"))).rejects.toThrow(`its worktrees: ${world.project.path}.`);
  rmSync(top.file(".bare"), { recursive: true });
  await expect(open(top.file("main"))).rejects.toThrow("git worktree repair");
});
