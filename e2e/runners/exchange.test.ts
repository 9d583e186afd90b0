// Odd repositories and unexpected agents. Every runner exchanges files in the same way, so SSH stands for all.
import { execFileSync } from "node:child_process";
import { rmSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import type { Run } from "../../engine/contract/run.ts";
import { DoomedHost } from "../faults/doomed-host.ts";
import { worldOn } from "../support/runners/index.ts";
import { sshRunner, startSshd } from "../support/runners/sshd.ts";
import { suite } from "../support/suite.ts";
import { shellTurns, userOf } from "../support/user.ts";
import type { World, WorldOptions } from "../support/world.ts";

const onBox = (options?: WorldOptions) => worldOn({ name: "box", join: startSshd }, options);
const landedIn = (world: World) =>
  world.project.git("diff", "--name-status", "--no-renames", "main^", "main").split("\n");

/** As tar lists them, with escapes. */
function archivedBy({ kept_files }: Run): string[] {
  const archive = `${kept_files.find(({ files }) => String(files).includes("from-runner"))!.folder}/from-runner.tar`;
  return execFileSync("tar", ["-tf", archive], { encoding: "utf8", env: { LC_ALL: "C" } })
    .trim()
    .split("\n")
    .toSorted();
}

suite("an exchange with a clone", sshRunner.whyNot, () => {
  test("edits outside a sparse checkout land", async () => {
    const { world } = await onBox({
      files: { "in/a": "a\n", "out/edited": "old\n", "out/deleted": "old\n", "out/same": "old\n" },
      script: shellTurns("echo new | tee in/a out/edited out/added; rm out/deleted", "echo newer > out/edited"),
    });
    world.project.git("sparse-checkout", "set", "--sparse-index", "in");
    await world.user.run();
    await world.user.send();

    await world.user.approve();

    expect(landedIn(world)).toEqual(["M\tin/a", "A\tout/added", "D\tout/deleted", "M\tout/edited"]);
    expect(world.project.git("show", "main:out/edited")).toBe("newer");
  });

  test("odd names and changes of kind land, beside a file that is too large", async () => {
    const { world } = await onBox({
      files: {
        file: "a\n",
        "folder/a": "a\n",
        link: "a\n",
        run: "a\n",
        grows: "a\n",
        ".gitattributes": "*.bat eol=crlf\n",
      },
      config: { checks: ["test -s grows"] },
      script: shellTurns(
        "truncate -s 51M grows; rm -r file folder link; mkdir file; echo b | tee file/a folder; ln -s file link; chmod +x run",
        String.raw`rm -r file link; mkdir link; echo c | tee file link/a ./-n "$(printf 'a\nb')" "$(printf 'caf\351')"; printf 'a\r\n' > a.bat`,
      ),
    });
    await world.user.run();
    await world.user.send();

    await world.user.approve();

    expect(landedIn(world)).toEqual([
      "A\t-n",
      'A\t"a\\nb"',
      "A\ta.bat",
      'A\t"caf\\351"',
      "M\tfile",
      "A\tfolder",
      "D\tfolder/a",
      "D\tlink",
      "A\tlink/a",
      "M\trun",
    ]);
  });

  test("a folder lands once it is no longer a repository, and the clone's git may be replaced or left locked", async () => {
    const { world } = await onBox({
      config: { checks: ["git rev-parse HEAD^"] },
      script: shellTurns(
        "git clone -q . vendor; touch a; rm -rf .git; git init -q",
        'rm -rf vendor/.git; touch b ".git/$(git symbolic-ref HEAD).lock"',
        "touch c; git branch -m vibe",
      ),
    });

    for (const step of [() => world.user.run(), () => world.user.send(), () => world.user.send()])
      expect(await step()).toMatchObject({ status: "waiting", reason: null });

    expect(await world.user.changed()).toEqual(expect.arrayContaining(["a", "b", "c", "vendor/README.md"]));
  });

  test("ignored files are kept whatever their names, and in a folder that setup made", async () => {
    const { world } = await onBox({
      files: { ".gitignore": "*.log\nout\n" },
      config: { setup: ["mkdir out && touch out/built out/edited"], checks: ["touch out/checked"] },
      script: shellTurns(
        String.raw`echo mine | tee a out/edited out/notes 'a"b.log' 'a\tb.log' "$(printf 'a\nb.log')" "$(printf 'caf\351.log')"`,
      ),
    });
    await world.user.run();

    expect(archivedBy(await world.user.approve())).toEqual(
      ['a"b.log', "a\\\\tb.log", "a\\nb.log", "caf\\351.log", "out/edited", "out/notes"].map((name) => `./${name}`),
    );
  });

  test("the commit is judged by the hooks as they are now", async () => {
    const { world } = await onBox();
    await world.user.run();
    world.project.write({ ".git/hooks/commit-msg": "#!/bin/sh\nexit 1\n" });

    expect((await world.user.approve()).status).toBe("waiting");

    world.project.write({ ".git/hooks/commit-msg": '#!/bin/sh\necho Mended >> "$1"\n' });
    expect((await world.user.approve()).outcome).toBe("merged");
    expect(world.project.git("log", "-1", "--format=%B")).toContain("Mended");
  });

  test("a worktree that is made again gets nothing back that was rewound", async () => {
    const { world } = await onBox({ script: shellTurns("touch one", "touch two", "touch three") });
    await world.user.run();
    await world.user.send();
    await world.user.rewind(1);
    rmSync(world.worktree().path, { recursive: true });

    await world.user.send();

    expect(await world.user.changed()).toEqual(["one", "three"]);
  });

  test("a rewind sets aside what only a later turn ignored", async () => {
    const { world } = await onBox({
      script: shellTurns("touch one", "echo out > .gitignore; mkdir out; touch out/key", "touch three"),
    });
    await world.user.run();
    await world.user.send();
    await world.user.rewind(1);

    await world.user.send();

    expect(await world.user.changed()).toEqual(["one", "three"]);
    expect(archivedBy(await world.user.approve())).toEqual([expect.stringMatching(/set-aside.*\/out\/key$/)]);
  });

  test.for([
    ["deleted", "."],
    ["without its link to git", ".git"],
  ])("a discard keeps the edits that were not fetched, though the worktree is %s", async ([, path]) => {
    const { world, runner } = await onBox();
    await world.user.run();
    const [place] = await runner.places();
    runner.home.write({ [`${place}/work/late.txt`]: "late\n" });
    rmSync(world.worktree().file(path!), { recursive: true });

    const { kept_ref } = await world.user.discard();

    const ref = /last edits on build-box are kept at (\S+)\.$/m.exec(world.log().notices)?.[1] ?? kept_ref;
    expect(world.project.git("show", `${ref}:late.txt`, `${ref}:1a.txt`)).toBe("late\ndone");
    await expect.poll(runner.places).toEqual([]);
  });

  test("a discard with no worktree and no such edits keeps nothing more", async () => {
    const { world } = await onBox();
    await world.user.run();
    rmSync(world.worktree().path, { recursive: true });

    const { kept_ref } = await world.user.discard();

    expect(world.project.git("for-each-ref", "--format=%(refname)", "refs/vibe")).toBe(kept_ref);
  });

  test("a place is gone by the time that the log says so, since no recovery looks for it then", async () => {
    const { world, runner } = await onBox();
    await world.user.run();

    const host = new DoomedHost(world, { events: ["place_left"] });
    expect(await host.live(() => host.call("discard", { run: "1a" }))).toBe(true);

    expect((await world.user.show()).outcome).toBe("discarded");
    await expect.poll(runner.places).toEqual([]);
  });

  test("a connection that is cut in the teardown holds no discard back", async () => {
    const { world, runner } = await onBox({ config: { teardown: ['touch "$HOME/tearing"; sleep 985'] } });
    await world.user.run();
    const discarding = world.user.discard();
    await expect.poll(() => runner.home.has("tearing")).toBe(true);

    runner.cut();

    expect((await discarding).outcome).toBe("discarded");
    expect(world.worktree().has(".")).toBe(false);
    expect(world.log().notices).toContain("teardown");
  });

  test("a fetch that had written a file too large to land when its host died is done again", async () => {
    const { world } = await onBox({
      script: { turns: [[{ shell: "touch a; truncate -s 51M huge" }, { wait: "cut" }]] },
    });
    const user = await userOf(world);
    await user.call("create", { prompt: "Do it" });
    await world.agent.reached("cut");

    world.worktree().write({ huge: "\0".repeat(51 * 1024 * 1024) });
    world.agent.signal("cut");

    expect(await user.rested(world.log().state)).toMatchObject({ status: "waiting", changes: { files: 1 } });
  });

  test("a file that was written back unchanged can be changed again", async () => {
    const { world } = await onBox({ script: shellTurns("touch a", "echo more >> README.md") });
    await world.user.run();
    utimesSync(world.worktree().file("README.md"), 1, 1);

    expect(await world.user.send()).toMatchObject({ status: "waiting", changes: { files: 2 } });
  });

  test("the markers of a conflict that the agent's own git left go back to it", async () => {
    const { world } = await onBox({
      script: shellTurns(
        "echo one > README.md; git stash -q; echo two > README.md; git commit -qam Two; git stash pop; true",
        "echo both > README.md",
      ),
    });

    await world.user.run();

    expect(world.worktree().read("README.md")).toBe("both\n");
  });

  test("a run goes on after the project's history was deleted on the runner", async () => {
    const { world } = await onBox({ script: shellTurns("rm -r ../../objects; touch a", "git log --format=%s > log") });
    await world.user.run();

    expect(await world.user.send()).toMatchObject({ status: "waiting", changes: { files: 2 } });
    expect(world.worktree().read("log")).toContain("First commit");
  });

  test("a change whose last edits were lost after the turn doesn't land unseen", async () => {
    const { world } = await onBox({
      config: { checks: ['[ -e "$HOME/failed" ] || ! touch "$HOME/failed"'] },
      script: shellTurns("touch first", 'touch second; rm -r "$PWD.git"'),
    });

    expect(await world.user.run({ gates: [] })).toMatchObject({ status: "waiting" });
    expect(world.log().all("caution_raised")).toMatchObject([{ text: expect.stringContaining("may be incomplete") }]);
  });
});
