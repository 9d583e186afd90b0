// What must work on every runner.
import { expect, test } from "vitest";
import { builds, proposes } from "../support/plans.ts";
import { RUNNERS, runnerSuites, worldOn } from "../support/runners/index.ts";
import type { Step } from "../support/scripted-agent.ts";
import { fetchText, openBusyShell, serveRun, SITE } from "../support/services.ts";
import { shellTurns, userOf } from "../support/user.ts";

const QUESTION: Step = {
  request: "elicitation/create",
  params: {
    mode: "form",
    message: "Which database?",
    requestedSchema: { type: "object", properties: { db: { type: "string", enum: ["SQLite", "Postgres"] } } },
  },
};

runnerSuites(RUNNERS, (on) => {
  test("a change is set up, fixed, checked on the merged result, judged by the hooks and landed", async () => {
    const { world, runner } = await worldOn(on, {
      files: { ".gitignore": ".env\nnode_modules\n", "old.txt": "old\n" },
      config: {
        copy: [".env"],
        setup: ["mkdir -p node_modules && cp .env node_modules/made"],
        checks: ["grep -q secret node_modules/made && ls *.txt && [ ! -e broken ]"],
      },
      script: shellTurns(
        "cp .env seen && touch broken && git rm -q old.txt && git commit -qm Mine",
        "rm broken && echo new > new.txt",
      ),
    });
    world.project.write({
      ".env": "secret\n",
      ".git/hooks/commit-msg": '#!/bin/sh\necho "Hooked-in: $VIBE_RUN" >> "$1"\n',
    });

    const gate = await world.user.run({ prompt: "Replace the file" });

    expect(gate).toMatchObject({ status: "waiting", settings: { runner: on.name }, checks: [{ passed: true }] });
    expect(world.agent.prompts[1]).toContain("It passes on main");
    expect(await world.user.changed()).toEqual(["new.txt", "old.txt", "seen"]);

    world.project.commit({ "later.txt": "later\n" });
    const done = await world.user.approve();

    expect(done).toMatchObject({ outcome: "merged", kept_files: [] });
    expect(world.log().all("validation_finished").at(-1)!.preview).toBe("later.txt\nnew.txt\n");
    expect(world.project.git("ls-files").split("\n")).toEqual([
      ".gitignore",
      ".vibe/config.json",
      "README.md",
      "later.txt",
      "new.txt",
      "seen",
    ]);
    expect(world.project.read("seen")).toBe("secret\n");
    expect(world.project.git("log", "-1", "--format=%B")).toContain("Hooked-in: 1a");
    await expect.poll(runner.places).toEqual([]);
  });

  test("a conflict and a hook's refusal go to the agent, and what a hook writes is checked", async () => {
    const { world } = await worldOn(on, {
      files: {
        "a.txt": "first\n",
        "hooks/pre-commit": "#!/bin/sh\n[ -e fine ] || { echo NOT-FINE; exit 1; }\necho tidy > tidy.txt\n",
      },
      script: shellTurns("echo mine > a.txt", "grep -q '<<<<' a.txt && echo both > a.txt", "touch fine"),
    });
    world.project.git("config", "core.hooksPath", "hooks");
    let run = await world.user.run();
    world.project.commit({ "a.txt": "theirs\n" });

    for (let gates = 0; run.status === "waiting" && gates < 5; gates += 1) run = await world.user.approve();

    expect(run.outcome).toBe("merged");
    expect(world.agent.prompts[2]).toContain("NOT-FINE");
    expect(["a.txt", "tidy.txt"].map((name) => world.project.read(name))).toEqual(["both\n", "tidy\n"]);
  });

  test("the agent asks, is steered, uses Vibe's tools, and what it leaves running is stopped", async () => {
    const steps: Step[] = [
      { run: "echo allowed > a.txt; sleep 987 >/dev/null 2>&1 &", ask: true },
      QUESTION,
      { wait: "steered" },
      { mcp: "list_runs" },
    ];
    const { world } = await worldOn(on, { script: { steering: "injected", turns: [steps] } });
    const user = await userOf(world);
    await user.call("create", { prompt: "Read @README.md", permissions: "ask" });

    await user.call("approve", { run: "1a", approval: (await world.log().permission()).approval });
    const { approval } = await world.log().event("approval_requested", { kind: "question" });
    await user.call("answer", { run: "1a", approval, answers: ["Postgres"] });
    await world.agent.reached("steered");
    await user.call("send", { run: "1a", text: "Mind the tests", now: true });
    await expect.poll(() => world.agent.received("_session/steering")).toHaveLength(1);
    world.agent.signal("steered");
    await world.log().gate();

    const [answered, listed] = world.agent.received("result");
    const [{ cwd }] = world.agent.received("start");
    expect(answered.content).toEqual({ db: "Postgres" });
    expect(JSON.parse(listed).runs).toMatchObject([{ id: "1a" }]);
    expect(world.agent.received("session/prompt")[0].prompt[1].uri).toBe(`file://${cwd}/README.md`);
    expect(world.log().all("processes_stopped")).toMatchObject([{ commands: ["sleep 987"] }]);
    expect(await user.changed()).toEqual(["a.txt"]);
  });

  test("at the gate, the dev server and a shell work on the run's files, and Files shows them", async () => {
    const { world, runner } = await worldOn(on, {
      files: { ...SITE.files, ".gitignore": "built\n" },
      config: { ...SITE.config, setup: ["echo by-setup > built"] },
      script: shellTurns("echo one > page.txt && echo extra > extra.txt"),
    });
    await world.user.run();
    const user = await userOf(world);

    const { url } = await serveRun(world, user.host);
    expect(await fetchText(`${url}/page.txt`)).toBe("one\n");
    expect(await fetchText(`${url}/built`)).toBe("by-setup\n");
    expect(await user.call("devOutput", { run: "1a" })).toMatchObject({ text: expect.stringContaining("Serving 1a") });

    const shell = await openBusyShell(user.host);
    await shell.type("\u0003");
    await shell.type("stty size; echo two > page.txt; echo wrote-$VIBE_RUN\r");
    await shell.shows("wrote-1a");
    expect(shell.text).toContain("24 200");
    expect(await fetchText(`${url}/page.txt`)).toBe("two\n");

    expect((await user.approve()).status).toBe("waiting");
    expect(world.worktree().read("page.txt")).toBe("two\n");
    world.worktree().write({ "extra.txt": "edited here\n" });
    await expect.poll(() => fetchText(`${url}/extra.txt`)).toBe("edited here\n");
    expect(JSON.stringify(await user.call("content", { run: "1a", path: "page.txt" }))).toContain("two");

    await user.approve();
    expect(await user.approve()).toMatchObject({ outcome: "merged", services: [] });
    expect(["page.txt", "extra.txt"].map((name) => world.project.read(name))).toEqual(["two\n", "edited here\n"]);
    await expect(fetchText(url)).rejects.toThrow();
    await expect.poll(runner.places).toEqual([]);
  });

  test("the agent starts the dev server through Vibe, and reaches it", async () => {
    const look = `node -e "require('http').get('http://127.0.0.1:' + process.env.VIBE_PORT + '/README.md', (reply) => reply.pipe(process.stdout))" > seen.txt`;
    const { world } = await worldOn(on, {
      ...SITE,
      script: { turns: [[{ mcp: "start_dev_server" }, { shell: look }]] },
    });

    await world.user.run();

    expect(world.agent.received("result")[0]).toContain("Serving 1a");
    expect(world.worktree().read("seen.txt")).toBe("# Project\n");
  });

  test("a race's winner lands, and a plan's subtasks work there too", async () => {
    const parts = [{ id: "a" }, { id: "b", after: ["a"] }];
    const replies = [proposes(parts), builds("a"), builds("b", [{ shell: "cp a.txt b.txt" }]), builds("race")];
    const { world, runner } = await worldOn(on, { script: { replies } });
    const user = await userOf(world);
    user.host.keepWatch();

    await user.call("race", { prompt: "[race]\n", entrants: [{ agent: "scripted" }, { agent: "scripted" }] });
    await Promise.all(["1a", "1b"].map((id) => world.log(id).gate()));
    await user.approve("1b");
    await user.discard("1a");
    await user.run({ workflow: "split" });
    await user.approve("2a");
    await world.log("2a").gate();
    await user.approve("2a");

    expect(["race.txt", "b.txt"].map((name) => world.project.read(name))).toEqual(["race\n", "a\n"]);
    expect((await user.call("list", {})).map(({ settings }) => settings.runner)).toEqual(Array(5).fill(on.name));
    await expect.poll(runner.places).toEqual([]);
  });
});
