import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { evidenceOf } from "../../engine/contract/evidence.ts";
import { despiteChecksForm } from "../../engine/contract/forms.ts";
import { hasTestsToTry } from "../../engine/contract/parts/evidence.ts";
import type { Run } from "../../engine/contract/run.ts";
import { until } from "../support/until.ts";
import { shellTurns, userOf } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";

const RED = "test -f never.txt";
const wordsOf = (run: Run) => evidenceOf(run).map(({ text }) => text);
const pullRequestOf = async (world: World, { id }: Run) => (await world.user.call("prPreview", { run: id })).body;

function noScratch(world: World): Promise<unknown> {
  return until(
    () => !world.project.git("worktree", "list").includes("-base") && !world.project.git("branch").includes("-base"),
    () => "the scratch copy to be removed",
  );
}

describe("a check that fails", () => {
  test("on the base too is told as such, costs one turn, and can be merged despite", async () => {
    const world = createWorld({ config: { checks: [RED] } });

    const paused = await world.user.run();

    expect(paused).toMatchObject({ reason_code: "checks_failed", checks: [{ passed: false, passed_on_base: false }] });
    expect(paused.reason).toContain("It also fails on main, without this change.");
    expect(world.agent.prompts).toHaveLength(2);
    expect(world.agent.prompts[1]).toMatch(/It also fails on main[^]*change nothing and say so/);

    const merged = await world.user.drive("approve", { run: "1a", despite_checks: true, comment: "Red since May" });

    expect(merged).toMatchObject({ outcome: "merged", checks: [{ passed: false, waived: true }] });
    expect(world.agent.prompts).toHaveLength(2);
    expect(world.log().all("checks_passed")).toEqual([]);
    expect(await world.user.call("why", { path: "1a.txt", line: 1 })).toMatchObject({
      waiver: { commands: [RED], by: "window", comment: "Red since May" },
      approval: { by: "window" },
    });
    expect(await pullRequestOf(world, merged)).toContain(`\`${RED}\` **fails**, and was waived`);
  });

  test("only with the change is told as such, and one that was the very task is fixed", async () => {
    const script = shellTurns("touch bad", "rm bad; touch a", "touch wanted");
    const world = createWorld({ script, config: { checks: ["test ! -f bad", "test -f wanted"] } });

    const run = await world.user.run();

    expect(world.agent.prompts[1]).toContain("It passes on main, without this change.");
    expect(run).toMatchObject({
      status: "waiting",
      checks: [
        { passed: true, passed_on_base: true },
        { passed: true, passed_on_base: false },
      ],
    });
  });

  test("is tried in a copy of the base that is set up and torn down apart from the run, once for each commit", async () => {
    const note = (what: string) => `echo ${what} $VIBE_RUN $(cat .env) $(ls *.txt 2>/dev/null) >> ~/noted`;
    const world = createWorld({
      files: { ".gitignore": ".env\n" },
      config: {
        copy: [".env"],
        setup: [note("setup")],
        checks: [`${note("check")}; echo $VIBE_PORT >> ~/ports; false`],
        teardown: [note("teardown")],
      },
    });
    world.project.write({ ".env": "env" });

    await world.user.run();
    const second = await world.user.run();

    expect(world.home.read("noted").trim().split("\n")).toEqual([
      "setup 1a env",
      "check 1a env 1a.txt",
      "setup 1abase env",
      "check 1abase env",
      "teardown 1abase env",
      "check 1a env 1a.txt",
      "setup 2a env",
      "check 2a env 2a.txt",
      "check 2a env 2a.txt",
    ]);
    expect(new Set(world.home.read("ports").trim().split("\n")).size).toBe(3);
    expect(second.checks).toMatchObject([{ passed_on_base: false }]);
    expect(readdirSync(world.data.file("worktrees"))).toHaveLength(2);
    await noScratch(world);
  });

  test("is tried on the base again once the shared result is an hour old, and a person's branch is left alone", async () => {
    const world = createWorld({ config: { checks: ["false"], teardown: ['test "$VIBE_RUN" != 2abase'] } });
    world.project.git("branch", "vibe/1a-do-it-base");
    await world.user.run();
    const [shared] = readdirSync(world.data.file("baselines"));
    world.data.write({ [`baselines/${shared}`]: { passed: true, at: Date.now() - 61 * 60_000 } });

    expect((await world.user.run()).checks).toMatchObject([{ passed_on_base: false }]);

    expect(world.project.git("branch", "--list", "*-base").trim()).toBe("vibe/1a-do-it-base");
    expect(world.log("2a").all("notice")[0].message).toContain("The teardown of 2abase, a copy of the base, failed");
  });

  test("on a base that can't be set up is unknown there, and the run goes on", async () => {
    const world = createWorld({ config: { setup: ['test "$VIBE_RUN" = 1a'], checks: [RED] } });

    const run = await world.user.run();

    expect(run).toMatchObject({ reason_code: "checks_failed", checks: [{ passed_on_base: null }] });
    expect(world.log().all("trial_finished")[0]).toMatchObject({
      passed: null,
      preview: expect.stringContaining("could not be set up"),
    });
    expect(world.agent.prompts[1]).not.toContain("without this change");
  });

  test("at the landing lets other runs land while it is tried on the base", async () => {
    const check = 'if [ "$VIBE_RUN" = 1abase ]; then touch ~/trying; sleep 900; fi; ! [ -f 1a.txt -a -f clash ]';
    const world = createWorld({ config: { checks: [check] } });
    const user = await userOf(world);
    await user.run();
    await user.run();
    world.project.commit({ clash: "" });
    await user.call("approve", { run: "1a", approval: world.log().state.approvals[0].id });
    await until(
      () => world.home.has("trying"),
      () => "the baseline",
    );

    expect((await user.approve("2a")).outcome).toBe("merged");

    await user.cancel();
    expect(world.processes()).toEqual([]);
    await noScratch(world);
  });
});

describe("a waiver", () => {
  test("outlasts a move of the base, and covers no failure that the person had not seen", async () => {
    const world = createWorld({ config: { checks: [RED, "false", "true"] } });
    await world.user.run();

    const paused = await world.user.drive("approve", { run: "1a", despite_checks: true });

    expect(paused).toMatchObject({
      reason_code: "checks_failed",
      reason: expect.stringContaining(`These fail too: ${RED}`),
    });
    expect(world.landings()).toEqual([]);
    world.project.commit({ "other.txt": "" });
    const merged = await world.user.drive("approve", { run: "1a", despite_checks: true });
    expect(merged).toMatchObject({ outcome: "merged", checks: [{ waived: true }, { waived: true }, { passed: true }] });
    expect(world.agent.prompts).toHaveLength(2);
  });

  test("is asked for with the gate's warnings, and the files that a failing check writes are named", async () => {
    const world = createWorld({
      files: { "a.test.js": "" },
      config: { checks: ["date +%N > junit.xml; false"], tests: ["*.test.js"] },
      script: shellTurns("rm a.test.js", "true", "true", "true"),
    });

    const paused = await world.user.run();

    expect(despiteChecksForm(paused).detail).toContain("The change deletes tests: a.test.js.");
    expect(paused.reason).toMatch(/junit.xml changed[^]*add them to its .gitignore/);
    expect((await world.vibe("show", "1a")).stdout.match(/deletes tests/g)).toHaveLength(1);
  });

  test("holds for the commit that the person saw, and for no other", async () => {
    const world = createWorld({ config: { checks: [RED] } });
    const { base_commit } = await world.user.run();
    const stale = world.user.call("approve", { run: "1a", despite_checks: true, commit: base_commit! });
    await expect(stale).rejects.toThrow("has changed since you saw it");
    world.worktree().write({ "unseen.txt": "" });

    const run = await world.user.drive("approve", { run: "1a", despite_checks: true });

    expect(run).toMatchObject({ status: "paused", reason_code: "checks_failed" });
    expect(world.landings()).toEqual([]);
  });

  test("alone leads to the gate even in a run that has none, and a later change is checked afresh", async () => {
    const world = createWorld({ config: { checks: [RED] }, script: shellTurns("touch a", "true", "touch b") });
    await world.user.run({ gates: [] });

    expect(await world.user.drive("waive", { run: "1a" })).toMatchObject({
      status: "waiting",
      checks: [{ waived: true }],
    });
    await expect(world.user.call("waive", { run: "1a" })).rejects.toThrow("no failing check");
    expect(await world.user.send()).toMatchObject({ status: "paused", reason_code: "checks_failed" });
  });

  test("is not for a commit hook that refuses", async () => {
    const world = createWorld();
    world.project.write({ ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
    await world.spawn("chmod", ["+x", ".git/hooks/pre-commit"]).ended;
    expect((await world.user.run({ gates: [] })).reason_code).toBe("checks_failed");

    await expect(world.user.call("approve", { run: "1a", despite_checks: true })).rejects.toThrow("no failing check");
  });
});

describe("an open run's checks and setup", () => {
  test("change while it is paused, and run again with no turn", async () => {
    const world = createWorld({ config: { checks: [RED] }, files: { ".gitignore": "made\n" } });
    await world.user.run({ gates: [] });

    const changed = await world.user.call("set", { run: "1a", checks: ["test -f made"] });
    expect(changed).toMatchObject({ status: "paused", checks: [] });
    expect(await world.user.drive("check", { run: "1a" })).toMatchObject({
      status: "paused",
      checks: [{ passed: false }],
    });
    await world.user.call("set", { run: "1a", setup: ["touch made"] });
    const run = await world.user.drive("check", { run: "1a" });

    expect(run).toMatchObject({ status: "waiting", checks: [{ command: "test -f made", passed: true }] });
    expect(world.agent.prompts).toHaveLength(2);
  });

  test("that change at the gate withdraw it, and the old yes lands nothing", async () => {
    const world = createWorld({ config: { checks: ["true"] } });
    const [{ id: approval }] = (await world.user.run()).approvals;

    const run = await world.user.drive("set", { run: "1a", checks: ["true", "test ! -f 1a.txt"] });

    expect(run).toMatchObject({ reason_code: "checks_failed", checks: [{ passed: true }, { passed: false }] });
    await expect(world.user.call("approve", { run: "1a", approval })).rejects.toMatchObject({
      code: "already_decided",
    });
    expect(world.agent.prompts).toHaveLength(1);
  });

  test.each(["checks", "setup"] as const)("that change while the old %s hang take their place at once", async (key) => {
    const world = createWorld({ config: { [key]: ["touch ~/begun; sleep 900"] } });
    const user = await userOf(world);
    await user.call("create", { prompt: "Do it" });
    await until(
      () => world.home.has("begun"),
      () => "the command",
    );

    const run = await user.drive("set", { run: "1a", [key]: ["touch ~/new"] });

    expect(run.status).toBe("waiting");
    expect(world.home.has("new")).toBe(true);
    expect(world.processes()).toEqual([]);
  });

  test("mend a setup that failed", async () => {
    const world = createWorld({ config: { setup: ["false"] } });
    await world.user.run();

    await world.user.call("set", { run: "1a", setup: [] });

    expect((await world.user.resume()).status).toBe("waiting");
  });
});

describe("new tests", () => {
  const files = {
    "sum.js": "exports.sum = (a, b) => a - b;\n",
    "test/old.test.js": 'const { test } = require("node:test");\ntest("loads", () => require("../sum.js"));\n',
  };
  const config = {
    checks: ["node --check sum.js", "for t in test/*.js; do node $t || exit 1; done"],
    tests: ["*.test.js"],
  };
  const fix = { write: "sum.js", text: "exports.sum = (a, b) => a + b;\n" };
  const testing = (body: string) => ({
    write: "test/sum.test.js",
    text: `const { sum } = require("../sum.js");\n${body}\n`,
  });
  const REAL = testing('require("assert").equal(sum(1, 2), 3);');

  async function tried(world: World) {
    const user = await userOf(world);
    await user.run();
    await world.log().event("tests_tried");
    await noScratch(world);
    return user.show();
  }

  test("that are real fail without the change, at the gate and in the pull request", async () => {
    const world = createWorld({ files, config, script: { turns: [[fix, REAL]] } });

    const run = await tried(world);

    expect(run).toMatchObject({ status: "waiting", tests_fail_without_change: true });
    expect(wordsOf(run)).toEqual([expect.stringMatching(/^The new tests fail without this change \(for t in/)]);
    expect(await pullRequestOf(world, run)).toContain("## Evidence\n\n- The new tests fail without this change");
  });

  test("that assert nothing pass without it, which is a warning", async () => {
    const run = await tried(createWorld({ files, config, script: { turns: [[fix, testing("sum(1, 2);")]] } }));

    expect(run.tests_fail_without_change).toBe(false);
    expect(evidenceOf(run)).toEqual([
      { tone: "warning", text: "The new tests pass without this change, so they don't prove it" },
    ]);
  });

  test("prove nothing through a check that fails on the base anyway", async () => {
    const checks = ["grep -q + sum.js", ...config.checks];
    const run = await tried(
      createWorld({ files, config: { ...config, checks }, script: { turns: [[fix, testing("")]] } }),
    );

    expect(run.tests_fail_without_change).toBeNull();
    expect(wordsOf(run)).toEqual([expect.stringContaining("unknown: grep -q + sum.js fails on main without them too")]);
  });

  test("prove nothing through a linter that refuses them", async () => {
    const lint = { "lint.sh": "grep -q + sum.js || [ ! -f test/sum.test.js ]" };
    const checks = ["sh lint.sh", ...config.checks];
    const script = { turns: [[fix, testing("")]] };
    const run = await tried(createWorld({ files: { ...files, ...lint }, config: { ...config, checks }, script }));

    expect(run.tests_fail_without_change).toBe(false);
  });

  test("prove nothing if they fail with the change too", async () => {
    const world = createWorld({ files, config, script: { turns: [[fix, testing("throw 1;")], []] } });
    const user = await userOf(world);
    await user.run();

    await user.drive("waive", { run: "1a" });

    expect(await world.log().event("tests_tried")).toMatchObject({
      fail: null,
      detail: expect.stringContaining("fails with the change too"),
    });
  });

  test("prove nothing where the base has since begun to fail for an outside reason", async () => {
    const checks = ['[ ! -f bad ] && [ "$VIBE_RUN" = 1a -o ! -f ~/down ]'];
    const turns = [[{ shell: "touch bad" }], [{ shell: "rm bad; touch ~/down" }, fix, testing("")]];
    const run = await tried(createWorld({ files, config: { ...config, checks }, script: { turns } }));

    expect(wordsOf(run)).toEqual([expect.stringContaining("fails on main without them too")]);
  });

  test.each([
    ["are all of the change", [testing("")]],
    ["are only moved", [fix, { shell: "mv test/old.test.js test/moved.test.js" }]],
  ])("that %s are not tried", async (_what, turn) => {
    const world = createWorld({ files, config, script: { turns: [turn] } });

    expect(hasTestsToTry(await world.user.run())).toBe(false);
    expect(world.log().all("trial_started")).toEqual([]);
  });

  test.each(["SIGINT", "SIGKILL"] as const)(
    "whose copy is being torn down at a %s hold up no merge, and leave nothing after it",
    async (signal) => {
      const teardown = ["if mkdir ~/tearing; then sleep 900; fi; echo $VIBE_RUN >> ~/torn"];
      const world = createWorld({ files, config: { ...config, teardown }, script: { turns: [[fix, REAL]] } });
      const command = world.start("run", "Do it", "--no-wait");
      await until(
        () => world.home.has("tearing"),
        () => "the teardown",
      );
      await command.stop(signal);
      expect(world.home.has("torn")).toBe(false);

      expect((await world.user.approve()).outcome).toBe("merged");

      expect(world.home.read("torn")).toBe("1abase\n1a\n");
      expect(world.processes()).toEqual([]);
      await noScratch(world);
    },
  );

  test.each(["approve", "send"] as const)("that are still being tried don't hold up %s", async (action) => {
    const checks = ['if [ "$VIBE_RUN" = 1abase ] && mkdir ~/trying; then sleep 900; fi'];
    const world = createWorld({
      files,
      config: { ...config, checks },
      script: { turns: [[fix, REAL], [{ shell: "rm test/sum.test.js" }]] },
    });
    const user = await userOf(world);
    await user.run();
    await until(
      () => world.home.has("trying"),
      () => "the trial",
    );
    expect(wordsOf(await user.show())).toEqual(["Trying the new tests without this change"]);

    const run = await user[action]();

    expect(run).toMatchObject({ status: action === "send" ? "waiting" : "done", tests_fail_without_change: null });
    expect(wordsOf(run)).toEqual([]);
    await noScratch(world);
    expect(world.processes()).toEqual([]);
    expect(world.log().types.at(-1)).toBe(action === "send" ? "approval_requested" : "run_finished");
  });

  test("are not tried in a run with no gate, or in a project that names none", async () => {
    const script = { turns: [[fix, REAL]] };
    const [ungated, unnamed] = [
      createWorld({ files, config, script }),
      createWorld({ files, config: { checks: config.checks }, script }),
    ];

    expect((await ungated.user.run({ gates: [] })).outcome).toBe("merged");
    expect((await unnamed.user.run()).evidence).toBeNull();

    for (const world of [ungated, unnamed]) expect(world.log().all("trial_started")).toEqual([]);
  });
});

test("the gate points out deleted and skipped tests, and edits to what defines the checks", async () => {
  const kept = Array.from({ length: 20 }, (_, index) => `it("keeps ${index}", () => {});\n`).join("");
  const world = createWorld({
    files: {
      "test/gone.js": 'it("a", () => {});\n',
      "test/moved.js": kept,
      "test/thinned.js": 'it("stays", () => {});\nit("rounds up", () => {});\nit("is skipped", () => {});\n',
      "package.json": { scripts: { test: "a" } },
      "web/package.json": { scripts: {}, dependencies: {} },
      "ci/check.sh": "true\n",
      "data.txt": "1\n",
    },
    config: { checks: ["sh ./ci/check.sh", "grep -q . data.txt"], tests: ["./test/"] },
    script: shellTurns(
      `rm test/gone.js; mv test/moved.js test/there.js; sed -i -e /rounds/d -e '/skipped/s/it/it.skip/' test/thinned.js
       sed -i 's/"a"/"true"/' package.json; echo '{"scripts":{},"dependencies":{"x":"1"}}' > web/package.json
       echo : >> ci/check.sh; echo 2 > data.txt; touch vitest.config.ts`,
    ),
  });

  const { evidence } = await world.user.run();

  expect(evidence).toMatchObject({
    deleted_tests: ["test/gone.js", '"rounds up"', '"is skipped"'],
    check_files: ["ci/check.sh", "package.json", "vitest.config.ts"],
  });
});
