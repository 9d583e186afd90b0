// What works in the user's checkout works in the worktree.
import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import which from "which";
import { suite } from "../support/suite.ts";
import { shellTurns, userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

describe("the post-checkout hook", () => {
  test.for([".git/hooks", ".husky"])(
    "in %s runs once in the worktree, and what it makes is not kept",
    async (folder) => {
      const world = createWorld({
        files: { ".gitignore": ".husky\nlocal.json\n" },
        config: { checks: ["cat local.json"] },
      });
      const hook =
        '#!/bin/sh\n[ -e local.json ] || { echo "$(node -p "process.cwd()") $*" >> ~/calls; touch local.json; }\n';
      world.project.write({ [`${folder}/post-checkout`]: hook });
      if (folder === ".husky") world.project.git("config", "core.hooksPath", folder);
      const start = world.project.git("rev-parse", "main");

      expect(await (await userOf(world)).run({ gates: [] })).toMatchObject({ outcome: "merged", kept_files: [] });

      expect(world.home.read("calls")).toBe(`${world.worktree().path} ${"0".repeat(40)} ${start} 1\n`);
    },
  );

  test("that is broken is reported, and stops no run", async () => {
    const world = createWorld();
    world.project.write({ ".git/hooks/post-checkout": "#!/bin/sh\necho no such tool\nexit 1\n" });

    expect((await (await userOf(world)).run({ gates: [] })).outcome).toBe("merged");

    expect(world.log().all("setup_finished")).toMatchObject([{ passed: false, preview: "no such tool\n" }]);
    expect(world.log().all("notice")).toMatchObject([{ message: expect.stringContaining("post-checkout") }]);
  });
});

suite("git-crypt", which.sync("git-crypt", { nothrow: true }) ? null : "git-crypt is not on the PATH", () => {
  test("an unlocked repository gives the run its secrets in the clear, and lands them encrypted", async () => {
    const world = createWorld({ script: shellTurns("cat secret > ~/seen && echo more >> secret") });
    const { project, env } = world;
    execFileSync("git-crypt", ["init"], { cwd: project.path, env, stdio: "ignore" });
    project.commit({ ".gitattributes": "secret filter=git-crypt diff=git-crypt\n", secret: "clear\n" });

    expect((await (await userOf(world)).run({ gates: [] })).outcome).toBe("merged");

    expect(world.home.read("seen")).toBe("clear\n");
    expect(project.read("secret")).toBe("clear\nmore\n");
    expect(project.git("cat-file", "blob", "main:secret")).toContain("GITCRYPT");
    expect(project.has(".git/git-crypt/keys/default")).toBe(true);
  });
});

test("a project whose git folder is elsewhere lands in its checkout", async () => {
  const world = createWorld();
  world.project.git("init", "--quiet", "--separate-git-dir", world.root.file("elsewhere.git"));

  expect((await (await userOf(world)).run({ gates: [] })).outcome).toBe("merged");

  expect(world.project.read("1a.txt")).toBe("done\n");
});
