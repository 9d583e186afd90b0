import { renameSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import type { Entry } from "../../cli/views/inbox.ts";
import { serve } from "../server/serve.ts";
import { addProject, ALWAYS_WRITES } from "../support/other-project.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { suite } from "../support/suite.ts";
import { createWorld, type World } from "../support/world.ts";
import { Terminal, WHY_NO_TERMINAL } from "./terminal.ts";

const inbox = (world: World, ...flags: string[]) =>
  world.spawn(process.execPath, [BUILT_CLI, "inbox", ...flags], { cwd: world.home.path }).ended;

const needy = (projects: Entry[]) => projects.map(({ name, runs }) => [name, ...runs.map(({ id }) => id)]);

test("in no project, it shows what waits in each, and the news only until the user has looked", async () => {
  const world = createWorld({ script: ALWAYS_WRITES });
  expect((await inbox(world)).stdout.trim()).toBe("Nothing needs you.");
  const shop = addProject(world, "my shop");
  await Promise.all([world.user.run({ gates: [] }), shop.user.run({ prompt: "Add a cart" })]);

  const { json } = await inbox(world, "--json");
  const first = await inbox(world);
  const second = await inbox(world);

  expect(needy(json.projects)).toEqual([["my shop", "1a"], ["project"]]);
  expect(first.stdout).toMatch(/1a {2}Add a cart\n +Ready to merge/);
  expect(first.stdout).toContain(`vibe -C '${shop.folder.path}' approve 1a`);
  expect(first.stdout).toMatch(/In the last 24 hours\n.*\d\d:\d\d +✓ 1a merged into main/);
  expect(second.stdout).toContain("1 run needs you.");
  expect(second.stdout).not.toContain("merged into main");
  await shop.user.approve();
  expect((await inbox(world)).stdout).toMatch(
    /Since you last looked \(.*\)\n.*1a merged into main +\(Add a cart\)\n\nNothing/,
  );
  expect((await inbox(world, "--hours", "1")).stdout.match(/merged into main/g)).toHaveLength(2);
  expect(await inbox(world, "--answer")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("terminal") });
});

test("a project that is deleted, moved or broken hides no other, and a moved one is back after any command", async () => {
  const world = createWorld({ script: ALWAYS_WRITES });
  const [gone, moved, broken] = ["gone", "moved", "broken"].map((name) => addProject(world, name));
  await Promise.all([world, gone!, moved!, broken!].map(({ user }) => user.draft()));
  await moved!.user.start();
  rmSync(gone!.folder.path, { recursive: true });
  rmSync(broken!.folder.file(".git"), { recursive: true });
  renameSync(moved!.folder.path, world.root.file("elsewhere"));

  const before = await inbox(world, "--json");
  await world.vibe("-C", world.root.file("elsewhere"), "list");
  const after = await inbox(world, "--json");

  expect(before.exitCode).toBe(0);
  expect(needy(before.json.projects)).toEqual([["project"]]);
  expect(before.json.problems).toEqual([expect.stringContaining(`${broken!.folder.path} can't be opened.`)]);
  expect(needy(after.json.projects)).toEqual([["elsewhere", "1a"], ["project"]]);
});

test("a server tells of its own project alone, and a digest can be of some runs, with a look of its own", async () => {
  const world = createWorld({ script: ALWAYS_WRITES });
  await Promise.all([addProject(world, "private").user.run(), world.user.run()]);
  await world.user.run({ gates: [] });
  const { client } = await serve(world);
  const told = async (input: object) => (await client.call("digest", input)).lines.map(({ text }) => text);

  const own = await client.call("inbox", {});
  await client.call("markLooked", { view: "tab", until: "2999-01-01T00:00:00Z" });

  expect(own).toMatchObject({ root: world.project.path, runs: [{ id: "1a" }] });
  expect(JSON.stringify(own)).not.toContain(world.root.file("private"));
  expect(await told({ runs: "2a" })).toEqual(["2a merged into main"]);
  expect(await told({ view: "tab" })).toEqual([]);
  await world.user.approve();
  expect(await told({ view: "tab" })).toEqual(["1a merged into main"]);
  await expect(told({ runs: "../2a" })).rejects.toMatchObject({ code: "invalid_input" });
});

suite("inbox --answer", WHY_NO_TERMINAL, () => {
  test("answers in each project, and the runs go on after it has ended", async () => {
    const world = createWorld({ script: ALWAYS_WRITES });
    const turns = [[{ say: "No need." }], [{ wait: "go" }, { write: "b.txt", text: "b\n" }]];
    const idler = world.addAgent("idler", { turns });
    const shop = addProject(world, "shop");
    await Promise.all([world.user.run(), shop.user.run({ agent: "idler" })]);
    await world.user.run();

    const terminal = new Terminal(world, "inbox", "--answer");
    await terminal.answer("[l]ater:", "l");
    await terminal.shows(/project 2a: Do it[^]*\[l\]ater:$/);
    terminal.type("y");
    await terminal.answer("[t]ell, [l]ater:", "t");
    await terminal.answer("Tell the agent:", "Write b");

    expect(await terminal.exitCode()).toBe(0);
    idler.signal("go");
    await Promise.all([shop.log().gate(), world.log("2a").status("done")]);
    expect(world.log("1a").state.status).toBe("waiting");
    expect(idler.prompts[1]).toContain("Write b");
  });
});
