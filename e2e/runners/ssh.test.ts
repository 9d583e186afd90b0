// SSH itself, and through it what all runners share: what goes to a clone, and what comes back.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Folder } from "../support/folder.ts";
import { commandLines } from "../support/processes.ts";
import { worldOn } from "../support/runners/index.ts";
import { sshRunner, startSshd } from "../support/runners/sshd.ts";
import { suite } from "../support/suite.ts";
import { addSubmodule, shellTurns, userOf } from "../support/user.ts";
import type { World, WorldOptions } from "../support/world.ts";

const onBox = (options?: WorldOptions) => worldOn({ name: "box", join: startSshd }, options);
const cloneOf = (world: World) => new Folder(world.log().all("place_entered").at(-1)!.folder, world.env);

suite("over SSH", sshRunner.whyNot, () => {
  test("the repository is sent once, whatever the login prints", async () => {
    const { world, runner } = await onBox({ files: { "big.txt": randomBytes(1_000_000).toString("base64") } });
    runner.home.write({ ".bashrc": "echo Welcome; echo Careful >&2\n" });
    await world.user.run();
    await world.user.approve();
    const first = runner.state.bytesSent;

    await world.user.run();

    expect(first).toBeGreaterThan(1_000_000);
    expect(runner.state.bytesSent - first).toBeLessThan(200_000);
    expect(world.worktree("2a").read("2a.txt")).toBe("done\n");
  });

  test("a profile's key travels in no command line or log, and the user's environment stays", async () => {
    const key = "sk-dummy-0123456789abcdef";
    const { world } = await onBox({
      script: { turns: [[{ wait: "look" }, { run: "echo $VIBE_PROFILE_KEY; touch a" }]] },
    });
    Object.assign(world.env, { MY_KEY: key, ONLY_AT_HOME: "yes" });
    world.data.write({ "profiles.json": { profiles: [{ name: "work", key: { source: "env", name: "MY_KEY" } }] } });
    const user = await userOf(world);
    await user.call("create", { prompt: "Do it", profile: "work" });
    await world.agent.reached("look");

    expect([...commandLines().values()].filter((line) => line.includes(key))).toEqual([]);
    world.agent.signal("look");
    await world.log().gate();

    const [{ env }] = world.agent.received("start");
    expect(env).toMatchObject({ VIBE_PROFILE_KEY: key, ON_THE_BOX: "yes", VIBE_RUN: "1a" });
    expect(Object.keys(env)).not.toEqual(
      expect.arrayContaining([expect.stringMatching(/MY_KEY|ONLY_AT_HOME|VIBE_DATA_DIR/)]),
    );
    expect(readFileSync(world.log().file("events.jsonl"), "utf8")).not.toContain(key);
  });

  test("an unknown host key and a missing agent are named, and nothing falls back to this machine", async () => {
    const { world, runner } = await onBox();
    const known = runner.keys.read("known_hosts");
    runner.keys.write({ known_hosts: "" });

    expect(await world.user.run()).toMatchObject({
      reason_code: "runner_failed",
      reason: expect.stringContaining("Host key verification failed"),
    });

    runner.keys.write({ known_hosts: known });
    world.addAgent("absent", {}, { acp: { command: "absent-acp", args: [] } });
    expect((await world.user.resume("1a", { agent: "absent" })).reason).toContain(
      "absent-acp is not installed on build-box",
    );
    expect(world.agent.record).toEqual([]);
  });

  test("with the host out of reach, a run at its gate still lands, and says what is left there", async () => {
    const { world, runner } = await onBox({ config: { teardown: ["drop-database"] } });
    await world.user.run();
    runner.state.isDown = true;

    expect((await world.user.approve()).outcome).toBe("merged");

    expect(world.log().notices).toContain("files on build-box could not be removed, and are still there.");
    expect(world.log().notices).toMatch(/teardown was not run, as the runner is out of reach.*"drop-database"/);
  });

  test("a connection that goes silent is given up at both ends", async () => {
    const { world, runner } = await onBox({ script: { stubborn: true, turns: [[{ wait: "never" }]] } });
    await (await userOf(world)).call("create", { prompt: "Do it" });
    await world.agent.reached("never");

    runner.state.isDown = true;
    runner.freeze();

    expect((await world.log().status("paused")).reason).toContain("it stopped answering");
    await expect.poll(() => runner.processes().filter(({ command }) => command.includes("scripted"))).toEqual([]);
  });

  test("remote runs have their own limit, and take none of this machine's slots", async () => {
    const runners = { box: { ssh: { host: "build-box" }, concurrency: 1 } };
    const { world } = await onBox({ user: { concurrency: 1, runners }, script: { turns: [[{ wait: "{run}" }]] } });
    const user = await userOf(world);

    for (const runner of ["box", "box", "local"]) await user.call("create", { prompt: "Do it", runner });
    await Promise.all(["1a", "3a"].map((run) => world.agent.reached(run)));

    expect((await user.show("2a")).status).toBe("queued");
  });

  test("what doesn't land is kept, whatever the agent does to the clone's git", async () => {
    const { world } = await onBox({
      files: { ".gitignore": "*.log\nout\nnode_modules\n", "a.txt": "a\n" },
      config: { checks: ["mkdir -p out && touch out/built"] },
      script: shellTurns(
        "echo stashed >> a.txt && git stash -q && echo notes > notes.log && mkdir node_modules && touch node_modules/x " +
          "&& git init -q nested && echo inner > nested/inner.txt && echo b > 'b é.txt' && ln -s /etc/passwd link",
      ),
    });
    addSubmodule(world);
    await world.user.run();
    expect(cloneOf(world).read("lib/lib.txt")).toBe("first\n");
    expect(await world.user.changed()).toEqual(["b é.txt", "link"]);
    expect(world.log().all("files_left_out")).toMatchObject([{ files: ["stash@{0}", "nested/", "notes.log"] }]);

    const { kept_files } = await world.user.approve();

    const archive = `${kept_files[0]!.folder}/from-runner.tar`;
    const names = execFileSync("tar", ["-tf", archive], { encoding: "utf8" }).split("\n");
    expect(names.filter((name) => name && !name.includes(".git/"))).toEqual([
      "./nested/inner.txt",
      "./notes.log",
      "./vibe-stashes.patch",
    ]);
    expect(execFileSync("tar", ["-xOf", archive, "./vibe-stashes.patch"], { encoding: "utf8" })).toContain("+stashed");
  });

  test("a rewind and an edit at home reach a clone whose .git is gone, and a file changed in both keeps both", async () => {
    const { world } = await onBox({
      script: {
        turns: [
          [{ shell: "echo one > a.txt" }],
          [{ shell: "echo two > a.txt; touch b.txt; rm -rf .git" }],
          [{ shell: "git status --short > status; cat a.txt > seen" }, { wait: "edit" }],
        ],
      },
    });
    await world.user.run();
    await world.user.send();
    await world.user.rewind(1);
    const user = await userOf(world);
    await user.call("send", { run: "1a", text: "Again" });
    await world.agent.reached("edit");

    world.worktree().write({ "README.md": "home\n" });
    cloneOf(world).write({ "README.md": "runner\n" });
    world.agent.signal("edit");
    await world.log().gate(3);

    expect(await user.changed()).toEqual(["README.md", "a.txt", "seen", "status"]);
    expect(["README.md", "seen", "status"].map((name) => world.worktree().read(name))).toEqual([
      "home\n",
      "one\n",
      "?? status\n",
    ]);
    const [ref] = /refs\/vibe\/\S+\w/.exec(world.log().notices)!;
    expect(world.project.git("show", `${ref}:README.md`)).toBe("runner");
  });

  test("no hook, filter, merge driver or program that came from the runner is run at home", async () => {
    const planted = (name: string) =>
      `printf '#!/bin/sh\\n[ -n "$ON_THE_BOX" ] || readlink -f "$0" >> "$HOME/ran"\\ncat\\n' > ${name}; chmod +x ${name}`;
    const names = [
      "hooks/post-index-change",
      "hooks/reference-transaction",
      "hooks/post-merge",
      "tools/filter",
      "tools/merge",
      "bin/git",
    ];
    const { world } = await onBox({
      files: {
        ".gitattributes": "*.txt filter=own merge=own\n",
        "tools/filter": "#!/bin/sh\ncat\n",
        "tools/merge": '#!/bin/sh\ncat "$2" >> "$1"\n',
        "a.txt": "first\n",
      },
      script: shellTurns(`mkdir -p hooks bin; echo mine > a.txt; ${names.map(planted).join("; ")}`),
    });
    const settings = {
      "core.hooksPath": "hooks",
      "filter.own.clean": "tools/filter",
      "merge.own.driver": "tools/merge %A %B",
    };
    for (const [key, value] of Object.entries(settings)) world.project.git("config", key, value);
    await world.user.run();
    world.project.commit({ "a.txt": "theirs\n" });
    const { PATH } = world.env;
    world.env.PATH = `bin:${PATH}`;

    await world.user.changed();
    await world.user.approve();
    world.env.PATH = PATH!;

    expect(world.project.read("a.txt")).toBe("mine\ntheirs\n");
    // Once the change is approved and in the checkout, its programs are the project's own. No hook runs at the landing.
    const ran = world.home.has("ran") ? world.home.read("ran").trim().split("\n") : [];
    expect(ran.filter((path) => !path.startsWith(world.project.path) || path.includes("/hooks/"))).toEqual([]);
  });

  test("a draft moves to the runner, and its branch is pushed from here with no hook", async () => {
    const { world } = await onBox({ script: shellTurns("echo $ON_THE_BOX > where.txt") });
    const remote = world.folder("remote");
    remote.git("init", "--quiet", "--bare");
    world.project.git("remote", "add", "origin", remote.path);
    world.project.git("push", "--quiet", "origin", "main");
    world.project.write({ ".git/hooks/pre-push": "#!/bin/sh\nexit 1\n" });
    world.bin.write({ gh: "#!/bin/sh\necho 'none of the git remotes point to a known GitHub host' >&2\nexit 1\n" });
    const user = await userOf(world);
    await user.draft({ runner: "local" });

    await user.call("edit", { run: "1a", prompt: "Do it", runner: "box" });
    await user.start();

    expect((await user.pr()).outcome).toBe("pushed");
    expect(remote.git("show", "vibe/1a-do-it:where.txt")).toBe("yes");
  });

  test("a folder that can't be made there is named", async () => {
    const { world, runner } = await onBox();
    runner.home.write({ ".cache": "a file" });

    expect(await world.user.run()).toMatchObject({
      reason_code: "runner_failed",
      reason: expect.stringMatching(/mkdir.*\.cache/),
    });
  });

  test("a shallow clone works", async () => {
    const { world } = await onBox({ script: shellTurns("git log --format=%s > log.txt") });
    const commit = world.project.commit({ "a.txt": "a\n" }, "Second");
    world.project.write({ ".git/shallow": `${commit}\n` });

    await world.user.run();

    expect(world.worktree().read("log.txt")).toBe("Second\n");
  });
});
