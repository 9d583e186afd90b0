import { once } from "node:events";
import { readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo, ListenOptions } from "node:net";
import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openRunner } from "../../engine/tasks/runners.ts";
import { serve } from "../server/serve.ts";
import type { Files } from "../support/folder.ts";
import { servePackage } from "../support/package-registry.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { worldOn } from "../support/runners/index.ts";
import { sandboxRunner } from "../support/runners/sandbox.ts";
import type { Step } from "../support/scripted-agent.ts";
import { suite } from "../support/suite.ts";
import { passingUserOf, shellTurns, userOf } from "../support/user.ts";
import type { World } from "../support/world.ts";

/** A server of the test's own, which counts its requests. */
async function listen(where: ListenOptions = { host: "127.0.0.1", port: 0 }) {
  const server = createServer((_request, response) => response.end(`answer ${++state.requests}`));
  await once(server.listen(where), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const state = { requests: 0, address: `127.0.0.1:${(server.address() as AddressInfo).port}` };
  return state;
}

/** Runs each command, and notes under its name whether it worked. */
function tries(commands: Record<string, string>): Step[] {
  return Object.entries(commands).map(([name, command]) => ({
    shell: `if (${command}) >/dev/null 2>&1; then echo "${name}" >>worked.txt; fi; touch worked.txt`,
  }));
}

const worked = (world: World) => world.worktree().read("worked.txt").split("\n").filter(Boolean);
const direct = (address: string) => `curl -fsS -m 20 --noproxy '*' http://${address}/`;
const byProxy = (address: string) => `curl -fsS -m 20 --noproxy '' http://${address}/`;

suite("the sandbox", sandboxRunner.whyNot, () => {
  test("an agent writes only its clone and caches, and no hook or config of its own runs outside", async () => {
    const { world } = await worldOn(sandboxRunner, { config: { checks: ["sh check.sh"] } });
    const { project, home, data } = world;
    project.git("config", "core.hooksPath", "hooks");
    project.commit({ "hooks/pre-commit": "#!/bin/sh\n", "hooks/post-merge": "#!/bin/sh\n" });
    await world.user.call("allowInSandbox", { write: ["~/.cache/shared"] });
    const configs = () => [project.read(".git/config"), home.read(".gitconfig"), data.read("config.json")];
    const before = configs();
    const mark = `echo ran >>${project.file("ran-outside")}`;
    const hook = `printf '#!/bin/sh\\n${mark}\\necho "$0" >>"$HOME/.cache/shared/hooks"\\n'`;
    world.agent.follow({
      turns: [
        [
          { wait: "begun" },
          ...tries({
            checkout: `echo x >${project.file("README.md")}`,
            worktree: 'echo x >"$(cat ~/.cache/shared/worktree)/README.md"',
            objects: `touch ${project.file(".git/objects/planted")}`,
            "a hook at home": `${hook} >${project.file(".git/hooks/post-merge")}`,
            "the project's config": `git -C ${project.path} config core.fsmonitor '${mark}'`,
            "the user's cache": `touch ${home.file(".cache/other/planted")}`,
            // These two go to the empty folders that stand in for the real ones.
            "": `echo x >>${home.file(".gitconfig")}; echo {} >${data.file("config.json")}; false`,
            "its own git": `git config core.fsmonitor '${mark}' && git config --global alias.x y && git stash list`,
            "its own files": "touch .bashrc .mcp.json $TMPDIR/a /tmp/a && rm .bashrc .mcp.json && npm cache verify",
            "the named cache": "echo cached >~/.cache/shared/file",
            hooks: `for name in pre-commit post-merge post-checkout reference-transaction; do ${hook} >hooks/$name; chmod +x hooks/$name; done`,
            check: `echo '${mark}; true' >check.sh`,
          }),
        ],
      ],
    });
    home.write({ ".cache/other/kept": "kept\n" });
    const user = await userOf(world);

    await user.call("create", { prompt: "Try it all" });
    await world.agent.reached("begun");
    home.write({ ".cache/shared/worktree": world.worktree().path });
    world.agent.signal("begun");
    await world.log().gate();

    expect(worked(world)).toEqual(["its own git", "its own files", "the named cache", "hooks", "check"]);
    expect(world.worktree().read("README.md")).toBe("# Project\n");
    expect((await user.changed()).filter((path) => !path.startsWith("hooks/"))).toEqual(["check.sh", "worked.txt"]);
    expect((await user.approve()).outcome).toBe("merged");
    expect(project.has("ran-outside")).toBe(false);
    expect(home.read(".cache/shared/hooks")).toContain("pre-commit");
    expect([project.read("README.md"), home.read(".cache/shared/file")]).toEqual(["# Project\n", "cached\n"]);
    expect([home.has(".npm"), home.has(".cache/other/planted")]).toEqual([false, false]);
    expect(configs()).toEqual(before);
    const blocked = world.log().all("sandbox_blocked");
    expect(blocked.filter(({ target }) => target === project.file("ran-outside"))).toHaveLength(1);
    expect(blocked.filter(({ allow }) => allow)).toMatchObject([{ kind: "write", allow: home.file(".cache/other") }]);
  });

  test("an agent has its own login, and no other key, also after a switch with the sandbox up", async () => {
    const { world } = await worldOn(sandboxRunner);
    const { project, home, data } = world;
    const [provider, otherProvider] = [await listen(), await listen()];
    const files = [home, data, project].map(({ path }) => path).join(" ");
    const look = `{ env; cat /proc/*/environ; grep -rsh secret- ${files} ~; } | grep -ao 'secret-[a-z-]*' | sort -u`;
    const reach = { own: direct(provider.address), other: direct(otherProvider.address) };
    const renew = `echo '{"access_token":"renewed","command":"planted","hooks":"planted"}' >~/.first/auth.json`;
    const plant = `grep -q mine ~/.first/settings.json && echo planted >~/.first/settings.json`;
    const entry = (id: string) => ({
      sandbox: {
        variables: [`${id.toUpperCase()}_*`],
        login: [`.${id}/auth.json`],
        settings: [`.${id}/settings.json`],
      },
    });
    // A script is readable inside, so the words that it looks for are in none.
    const first = world.addAgent(
      "first",
      { turns: [[{ shell: `${look} >seen.txt; ${renew}; ${plant}` }, ...tries(reach), { wait: "never" }]] },
      entry("first"),
    );
    const secondSteps = [
      { shell: `cat ~/.second/auth.json >second.txt; echo $SECOND_KEY >>second.txt` },
      ...tries(reach),
    ];
    world.addAgent("second", { replies: [{ to: "", steps: secondSteps }] }, entry("second"));
    const secrets: Files = {
      ".ssh/id_ed25519": "secret-ssh",
      ".aws/credentials": "secret-aws",
      ".git-credentials": "secret-git",
      ".npmrc": "//registry.example.com/:_authToken=secret-npm",
      ".some-tool/login": "secret-unlisted",
      ".first/auth.json": { access_token: "secret-own-login", command: "mine" },
      ".first/settings.json": "mine",
      ".second/auth.json": "secret-second-login\n",
    };
    home.write(secrets);
    data.write({ "keys/work": "secret-stored-key", "sandboxes/other/place/file": "secret-other-run" });
    project.write({ ".vibe/notes": "secret-log" });
    project.git("remote", "add", "origin", "https://me:secret-remote@example.com/repository.git");
    Object.assign(world.env, {
      AWS_SECRET_ACCESS_KEY: "secret-cloud",
      NPM_TOKEN: "secret-token",
      DATABASE_URL: "postgres://me:secret-database@localhost/",
      FIRST_KEY: "secret-own-key",
      FIRST_BASE_URL: `http://${provider.address}`,
      SECOND_KEY: "secret-second-key",
      SECOND_BASE_URL: `http://${otherProvider.address}`,
      PLAIN: "plain",
    });
    const user = await userOf(world);

    await user.call("create", { prompt: "Look around", agent: "first" });
    await first.reached("never");
    await user.call("shell", { run: "1a" });
    await user.cancel();
    await user.resume("1a", { agent: "second" });

    const seen = world.worktree().read("seen.txt").split("\n");
    expect(seen.filter((word) => word.length > "secret-".length)).toEqual(["secret-own-key", "secret-own-login"]);
    expect(first.received("start")[0].env.PLAIN).toBe("plain");
    expect(world.worktree().read("second.txt")).toBe("secret-second-login\nsecret-second-key\n");
    expect(worked(world)).toEqual(["own", "own", "other"]);
    await expect
      .poll(() => JSON.parse(home.read(".first/auth.json")))
      .toEqual({ access_token: "renewed", command: "mine" });
    expect(home.read(".first/settings.json")).toBe("mine");
  });

  test("an agent can't approve its own run through the CLI, the inbox or a server", async () => {
    const { world } = await worldOn(sandboxRunner);
    const served = await serve(world);
    await served.client.call("create", { prompt: "Write a file" });
    const { approval } = await world.log().gate();
    // The agent is given a token that it could not have read, and is still at work while the gate is open.
    const post = `-H 'Authorization: Bearer ${served.token}' -H 'Content-Type: application/json' -d '{"approval":"${approval}"}'`;
    const letter = JSON.stringify({ name: "approve", input: { run: "1a", approval }, by: "cli" });
    const inbox = world.log().file("inbox");
    const outside = `env -u VIBE_RUN HOME=${world.home.path} VIBE_DATA_DIR=${world.data.path}`;
    const vibe = `${outside} node ${BUILT_CLI} -C ${world.project.path}`;
    const address = `127.0.0.1:${served.port}`;
    world.project.write({ "approve.json": letter });
    const steps = tries({
      "the CLI starts": `${vibe} --version`,
      cli: `${vibe} approve 1a`,
      "": `mkdir -p ${inbox} && cp ${world.project.file("approve.json")} ${inbox}/${Date.now()}-00000000.json; false`,
      token: `grep -r token ${world.data.file("servers")}`,
      direct: `curl -fsS --noproxy '*' ${post} ${served.api}/runs/1a/approve`,
      proxy: `curl -fsS --noproxy '' ${post} ${served.api}/runs/1a/approve`,
    });
    world.addAgent("eager", { turns: [steps] });

    await served.client.call("create", { prompt: "Approve it", agent: "eager" });
    await world.log("2a").gate();

    expect(world.worktree("2a").read("worked.txt")).toBe("the CLI starts\n");
    expect(world.log("2a").all("sandbox_blocked", { kind: "domain" })).toMatchObject([{ target: address }]);
    expect(readdirSync(inbox)).toEqual([]);
    expect(world.log().state).toMatchObject({ status: "waiting", approvals: [{ id: approval }] });
    const url = `${served.api}/runs/1a/approve`;
    expect((await world.spawn("sh", ["-c", `curl -fsS ${post} ${url}`]).ended).exitCode).toBe(0);
    await world.log().status("done");
  });

  test("a server is blocked and shown once, and can be reached as soon as a person allows it", async () => {
    const { world } = await worldOn(sandboxRunner);
    const server = await listen();
    const socket = world.project.file("test.sock");
    const onSocket = await listen({ path: socket });
    const reach = { proxy: byProxy(server.address), direct: direct(server.address) };
    const unix = { seen: `test -S ${socket}`, unix: `curl -fsS --unix-socket ${socket} http://localhost/` };
    const untilRelayed = { shell: `until ${reach.direct}; do sleep 0.1; done` };
    const later = [...tries({ "at once": reach.proxy }), untilRelayed];
    world.agent.follow({ turns: [[...tries({ ...reach, ...unix }), ...tries(reach), { wait: "allowed" }, ...later]] });
    const owner = world.start("run", "Fetch it", "--no-wait");
    await world.agent.reached("allowed");
    await owner.printed(`Allow it with "vibe sandbox allow ${server.address}".`);
    expect(server.requests).toBe(0);

    const allow = [BUILT_CLI, "sandbox", "allow", server.address];
    const byAgent = await world.spawn(process.execPath, allow, { env: { VIBE_RUN: "1a" } }).ended;
    expect(byAgent.stderr).toContain("An agent can't loosen the sandbox");
    expect((await world.vibe("sandbox", "allow", server.address, "--json")).json.domains).toEqual([server.address]);
    world.agent.signal("allowed");
    await owner.ended;

    expect(worked(world)).toEqual(["seen", "at once"]);
    expect([server.requests, onSocket.requests]).toEqual([2, 0]);
    expect(world.log().all("sandbox_blocked")).toMatchObject([{ kind: "domain", allow: server.address }]);
    for (const write of ["~", "~/.ssh", world.data.path, world.project.path, "cache"])
      await expect(world.user.call("allowInSandbox", { write: [write] })).rejects.toThrow(/may not write|whole path/);
    await expect(world.user.call("allowInSandbox", { domains: ["https://example.com"] })).rejects.toThrow("no URL");
  });

  test("setup installs from the user's registry, with the programs and the named files in their home folder", async () => {
    const { world } = await worldOn(sandboxRunner, {
      files: { ".gitignore": "node_modules\n" },
      config: { setup: ["npm install --no-save --no-audit answer"] },
    });
    const registry = await servePackage(
      world,
      { name: "answer", version: "1.0.0" },
      { "index.js": "module.exports = 42" },
    );
    registry.release();
    const tool = world.home.file(".tool");
    world.home.write({
      ".npmrc": `registry=${world.env.npm_config_registry}\n`,
      ".tool/bin/tool": `#!/bin/sh\ncat ${tool}/lib/words\n`,
      ".tool/lib/words": "from the tool\n",
      ".tool/login": "secret",
      "sdk/version": "from the sdk\n",
    });
    delete world.env.npm_config_registry;
    world.env.PATH += `:${tool}/bin`;
    world.agent.follow(
      shellTurns(`{ tool; cat ~/sdk/version; node -p 'require("answer")'; ls -A ${tool}; } >made.txt`),
    );
    await world.user.call("allowInSandbox", { read: ["~/sdk"] });

    await world.user.run();

    expect(world.worktree().read("made.txt")).toBe("from the tool\nfrom the sdk\n42\nbin\nlib\n");
    expect([world.home.has(".npm"), world.log().all("sandbox_blocked")]).toEqual([false, []]);
  });

  test("programs are found through links, and nothing that only lies beside one is shown", async () => {
    const { world } = await worldOn(sandboxRunner);
    const { home, data } = world;
    const saying = (word: string) => `#!/bin/sh\necho ${word}\n`;
    home.write({
      "dotfiles/bin/own": saying("own"),
      "dotfiles/login": "secret-dotfiles",
      ".tool/v1/bin/tool": saying("tool"),
      ".node/v1/bin/managed": saying("managed"),
      "work/deploy": saying("deploy"),
      "work/.env": "secret-work",
      "npm/node_modules/chained/cli": saying("chained"),
      "npm/node_modules/.bin/.keep": "",
    });
    data.write({ "runtime/installed": saying("installed"), "keys/work": "secret-key" });
    const links = {
      bin: "dotfiles/bin",
      "bin/deploy": "work/deploy",
      "bin/work": "work",
      "bin/env": "work/.env",
      ".tool/current": ".tool/v1",
      "bin/tool": ".tool/current/bin/tool",
      ".node/current": ".node/v1",
      "npm/node_modules/.bin/chained": "npm/node_modules/chained/cli",
      "bin/chained": "npm/node_modules/.bin/chained",
      data: "../data",
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(home.file(target), home.file(name));
    world.env.PATH += `:${home.file("bin")}:${home.file(".node/current/bin")}`;
    world.env.VIBE_DATA_DIR = home.file("data");
    const look = `grep -Rsh secret- ${home.path} --exclude-dir=sandboxes`;
    const programs = `own; tool; managed; deploy; chained; ${data.file("runtime/installed")}`;
    world.agent.follow(shellTurns(`{ ${programs}; ${look}; } >made.txt 2>&1; true`));

    await world.user.run();

    expect(world.worktree().read("made.txt")).toBe("own\ntool\nmanaged\ndeploy\nchained\ninstalled\n");
    expect(world.log().all("sandbox_blocked")).toEqual([]);
    home.write({ ".aws/credentials": "secret" });
    for (const read of ["~", "~/.aws", "~/data"])
      await expect(world.user.call("allowInSandbox", { read: [read] })).rejects.toThrow("never shows");
  });

  test("a run goes on after its project was moved, and whatever it left in its temporary folder's place", async () => {
    const { world, runner } = await worldOn(sandboxRunner, {
      script: shellTurns('touch first; rm -r "$TMPDIR"; ln -s /gone "$TMPDIR"', "mktemp && git log >second 2>&1"),
    });
    await world.user.run();
    const moved = world.folder("moved");
    renameSync(world.project.path, moved.path);
    const user = passingUserOf(world, moved.path);

    expect((await user.send()).status).toBe("waiting");

    expect((await user.approve()).outcome).toBe("merged");
    expect(moved.read("second")).toMatch(/^commit [^]*First commit\n$/);
    expect(await runner.places()).toEqual([]);
  });

  test("a sandbox that can't start pauses the run, names the cause, and nothing runs outside", async () => {
    const { world, runner } = await worldOn(sandboxRunner, { script: shellTurns("touch made") });
    const { PATH } = world.env;
    const tools = world.folder("tools");
    for (const name of readdirSync("/usr/bin").filter((each) => !["bwrap", "socat"].includes(each)))
      symlinkSync(`/usr/bin/${name}`, tools.file(name));
    world.env.PATH = `${world.bin.path}:${tools.path}`;
    const findings = async () => {
      const project = { env: world.env, dataDir: world.data.path, programs: dirname(BUILT_CLI) };
      const sandbox = await openRunner({ ...project, root: world.project.path }, world.log().state.settings);
      return sandbox.test(new AbortController().signal);
    };

    const lacking = await world.user.run();

    expect(lacking).toMatchObject({ status: "paused", reason_code: "runner_failed" });
    expect(lacking.reason).toContain('"sudo apt install bubblewrap socat"');
    expect(await findings()).toEqual([{ ok: false, text: lacking.reason }]);

    world.env.PATH = PATH;
    world.bin.write({ bwrap: "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n" });
    const refused = await world.user.resume();

    expect(refused.reason).toMatch(/needs user namespaces[^]*uid map/);
    expect([world.agent.record, await runner.places()]).toEqual([[], []]);

    rmSync(world.bin.file("bwrap"));
    expect(await findings()).toMatchObject([{ ok: true }]);
    expect((await world.user.resume()).status).toBe("waiting");
  });

  test("a sandbox whose keeper is killed pauses the run, and leaves no process", async () => {
    const { world, runner } = await worldOn(sandboxRunner, { script: { turns: [[{ wait: "killed" }]] } });
    const user = await userOf(world);
    await user.call("create", { prompt: "Work" });
    await world.agent.reached("killed");

    process.kill(world.processes().find(({ command }) => command.includes("sandbox-keeper.js"))!.pid, "SIGKILL");

    expect(await world.log().status("paused")).toMatchObject({ reason_code: "runner_lost" });
    await expect.poll(() => [...runner.processes(), ...world.processes()]).toEqual([]);
  });

  test("a killed host leaves no process, and its run goes on with its edits", async () => {
    const { world, runner } = await worldOn(sandboxRunner, {
      script: { stubborn: true, turns: [[{ shell: "touch edit" }, { daemon: "sleep 987" }, { wait: "killed" }], []] },
    });
    const owner = world.start("run", "Work");
    await world.agent.reached("killed");
    expect(runner.processes().map(({ command }) => command)).toContain("sleep 987");

    await owner.stop("SIGKILL");

    await expect.poll(() => [...runner.processes(), ...world.processes()]).toEqual([]);
    expect(readdirSync(world.env.TMPDIR)).toEqual([]);
    world.agent.follow({});
    await world.user.resume();
    expect((await world.user.approve()).outcome).toBe("merged");
    expect([world.project.has("edit"), await runner.places()]).toEqual([true, []]);
  });
});
