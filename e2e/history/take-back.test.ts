import { lstatSync, readFileSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { takeBacksOf } from "../../engine/contract/stages/take-back.ts";
import { Timeline } from "../../engine/contract/timeline/timeline.ts";
import { suite } from "../support/suite.ts";
import { WHY_NO_POSIX_FILES } from "../support/systems.ts";
import { numbered, seen } from "../support/take-back.ts";
import { addSubmodule, COLLECT_GARBAGE, keptFiles, shellTurns, userOf } from "../support/user.ts";
import { createWorld, type World, type WorldOptions } from "../support/world.ts";

const BOTH = numbered({ 5: "five", 25: "twenty-five" });
const EDITS = [
  { write: "a.txt", text: BOTH },
  { write: "b.txt", text: "new\n" },
];

async function atGate(options: WorldOptions = {}): Promise<World> {
  const world = createWorld({ files: { "a.txt": numbered() }, script: { turns: [EDITS] }, ...options });
  await world.user.run();
  return world;
}

async function takeBack({ user }: World, path: string, line?: number) {
  return user.drive("takeBack", await seen(user, path, line));
}

function putBack({ user }: World, take_back?: string) {
  return user.drive("putBack", { run: "1a", take_back });
}

function refused(code: string, words: string) {
  return { code, message: expect.stringContaining(words) };
}

test("a hunk that is taken back at the gate is checked, and what lands lacks it", async () => {
  const world = await atGate({ config: { checks: ["true"] } });
  const [gate] = world.log().state.approvals;

  const run = await takeBack(world, "a.txt", 27);

  expect(run.approvals).toMatchObject([{ kind: "merge", commit: run.head }]);
  expect(run.checks).toMatchObject([{ passed: true, commit: run.head }]);
  expect(world.log().all("approval_resolved")).toMatchObject([{ approval: gate!.id, withdrawn: true }]);
  expect(world.log().all("committed").at(-1)).toMatchObject({ cause: "outside", files: ["a.txt"] });
  const timeline = new Timeline("window");
  expect(world.log().envelopes.flatMap((envelope) => timeline.add(envelope))).toContainEqual(
    expect.objectContaining({ text: expect.stringContaining("You took back the change to a.txt at line 25") }),
  );
  await world.user.approve();
  expect(world.project.read("a.txt")).toBe(numbered({ 5: "five" }));
  expect(world.agent.prompts).toHaveLength(1);
  await expect(takeBack(world, "b.txt")).rejects.toMatchObject(refused("wrong_state", "is done"));
});

suite("with any name and mode", WHY_NO_POSIX_FILES, () => {
  test("every kind of change goes back, and comes back with its undo", async () => {
    const shell =
      "mv old.txt moved.txt; rm -r gone; chmod +x tool.sh; printf 'c\\0d' > logo.bin; ln -s /nowhere link; echo x > ':(top)*'";
    const files = { "old.txt": numbered(), "gone/a.txt": "bye\n", "tool.sh": "true\n", "logo.bin": "a\0b" };
    const world = await atGate({ files, script: shellTurns(shell) });
    const { head } = await world.user.reject();
    const worktree = world.worktree();
    const paths = await world.user.changed();
    expect(paths).toHaveLength(6);

    for (const [index, path] of paths.entries()) {
      expect(await takeBack(world, path)).toMatchObject({ status: "paused", reason_code: "rejected" });
      expect(await world.user.changed()).toEqual(paths.slice(index + 1));
    }
    expect(worktree.git("status", "--porcelain")).toBe("");
    expect(worktree.git("diff", "main")).toBe("");
    expect(lstatSync(worktree.file("tool.sh")).mode & 0o111).toBe(0);

    worktree.git("-c", `alias.collect=!${COLLECT_GARBAGE}`, "collect");
    for (const _path of paths) await putBack(world);
    expect(worktree.git("diff", head!)).toBe("");
    expect(readlinkSync(worktree.file("link"))).toBe("/nowhere");
    await expect(putBack(world)).rejects.toMatchObject(refused("wrong_state", "nothing taken back"));
  });
});

test("a hunk keeps line endings, bytes that aren't UTF-8, filters, and the rest of a rename", async () => {
  const bytes = (changes = {}) =>
    Buffer.from(
      numbered({ 1: "caf\xe9", ...changes })
        .trimEnd()
        .replaceAll("\n", "\r\n"),
      "latin1",
    );
  const world = createWorld({
    files: { ".gitattributes": "*.rot filter=rot\n*.win eol=crlf\n", "a.win": numbered() },
    script: shellTurns("sed -i 's/line 5/five/; s/line 30/thirty/' a.rot a.win raw.txt; mv raw.txt moved.txt"),
  });
  for (const way of ["clean", "smudge"]) world.project.git("config", `filter.rot.${way}`, "tr a-z n-za-m");
  writeFileSync(world.project.file("raw.txt"), bytes());
  world.project.git("add", "raw.txt");
  world.project.git("commit", "--message", "Add a file in Latin-1");
  world.project.commit({ "a.rot": numbered() });
  await world.user.run();

  for (const path of ["a.rot", "a.win", "moved.txt"]) await takeBack(world, path, 30);

  const worktree = world.worktree();
  expect(worktree.read("a.rot")).toBe(numbered({ 5: "five" }));
  expect(worktree.read("a.win")).toBe(numbered({ 5: "five" }).replaceAll("\n", "\r\n"));
  expect(readFileSync(worktree.file("moved.txt"))).toEqual(bytes({ 5: "five" }));
  await putBack(world);
  expect(readFileSync(worktree.file("moved.txt"))).toEqual(bytes({ 5: "five", 30: "thirty" }));
});

test("a stale view, a line in no hunk, an unchanged file and an agent are refused, and the gate stays", async () => {
  const world = await atGate();
  const { approvals } = world.log().state;
  const view = await seen(world.user, "a.txt");
  world.worktree().write({ "a.txt": `mine\n${BOTH}` });

  await expect(world.user.call("takeBack", view)).rejects.toMatchObject(refused("wrong_state", "since you saw it"));
  await expect(takeBack(world, "a.txt", 15)).rejects.toMatchObject(refused("not_found", "lines 1-9, 23-29"));
  await expect(takeBack(world, "README.md")).rejects.toMatchObject(refused("not_found", "doesn't change"));
  await expect(takeBack(world, "../a.txt")).rejects.toMatchObject({ code: "invalid_input" });
  world.env.VIBE_RUN = "2a";
  expect((await world.vibe("take-back", "1a", "b.txt")).stderr).toContain("An agent can't take a change back");

  expect(world.log().state.approvals).toEqual(approvals);
  expect(world.worktree().read("a.txt")).toBe(`mine\n${BOTH}`);
});

test("a submodule, and a name that isn't UTF-8, are left to the user", async () => {
  const inner = "git -C lib -c user.name=A -c user.email=a@b commit --quiet --allow-empty --message More";
  const world = createWorld({ script: shellTurns(`${inner}; echo a > "$(printf 'caf\\351')"`) });
  addSubmodule(world);
  await world.user.run();

  await expect(takeBack(world, "lib")).rejects.toMatchObject(refused("invalid_input", "is a submodule"));
  await expect(takeBack(world, "caf\ufffd")).rejects.toMatchObject(refused("invalid_input", "isn't UTF-8"));
});

test("a file that the user brought is refused, since the merge would take their edits away", async () => {
  const world = createWorld();
  world.project.write({ "notes.txt": "mine\n" });
  await world.user.run({ with_changes: true });

  await expect(takeBack(world, "notes.txt")).rejects.toMatchObject(refused("wrong_state", "edits that you brought"));

  await world.user.approve();
  expect(world.project.read("notes.txt")).toBe("mine\n");
});

test("an undo keeps later edits, and refuses those to the same lines", async () => {
  const world = await atGate();
  const worktree = world.worktree();
  const [first] = takeBacksOf(await takeBack(world, "a.txt", 5));
  await takeBack(world, "a.txt", 25);
  worktree.write({ "a.txt": `top\n${numbered({ 25: "mine" })}` });

  await expect(putBack(world)).rejects.toMatchObject(refused("wrong_state", "has been edited since"));
  const run = await putBack(world, first!.take_back);

  expect(worktree.read("a.txt")).toBe(`top\n${numbered({ 5: "five", 25: "mine" })}`);
  expect(takeBacksOf(run)).toMatchObject([{ line: 25 }]);
  expect(run.approvals).toMatchObject([{ commit: run.head }]);
});

test("the agent is told once, with its next turn, and not of what was undone before it heard", async () => {
  const world = await atGate();
  await takeBack(world, "b.txt");
  await takeBack(world, "a.txt", 5);
  await putBack(world);
  await world.user.send("One");
  await world.user.send("Two");
  await putBack(world);
  await world.user.send("Three");

  const [, one, two, three] = world.agent.prompts;
  expect(one).toMatch(/taken these back.*\n\n- the change to b\.txt \(git diff \w+ \w+\)\n\n---\n\nOne$/);
  expect(two).toBe("Two");
  expect(three).toMatch(/restored them.*\n\n- the change to b\.txt\n/);
});

test("taking everything back, or breaking a check, pauses the run, and an undo brings the gate back", async () => {
  const world = await atGate({ config: { checks: ["test -e b.txt || { echo No b; false; }"] } });
  // A resumed run with no changes would otherwise get a turn.
  await world.user.reject();
  await world.user.resume();

  const broken = await takeBack(world, "b.txt");
  expect(broken).toMatchObject({ reason_code: "checks_failed", reason: expect.stringContaining("No b"), queue: [] });
  expect(await takeBack(world, "a.txt")).toMatchObject({ reason_code: "no_changes", changes: { files: 0 } });
  await putBack(world);
  expect(await putBack(world)).toMatchObject({ status: "waiting", changes: { files: 2 } });
  expect(world.agent.prompts).toHaveLength(1);

  await takeBack(world, "b.txt");
  await world.user.resume();
  expect(world.agent.prompts[1]).toMatch(/taken these back.*No b/s);
});

test("it is refused in a turn, and cuts short checks that are under way", async () => {
  const script = { turns: [[...EDITS, { wait: "edited" }]] };
  const checks = ["test ! -e b.txt || sleep 600"];
  const world = createWorld({ files: { "a.txt": numbered() }, config: { checks }, script });
  const user = await userOf(world);
  await user.call("create", { prompt: "Do it" });
  await world.agent.reached("edited");
  const view = await seen(user, "b.txt");

  await expect(user.call("takeBack", view)).rejects.toMatchObject(refused("wrong_state", "has an agent at work"));
  world.agent.signal("edited");
  await world.log().event("validation_started");
  const run = await user.drive("takeBack", view);

  expect(run).toMatchObject({ status: "waiting", checks: [{ passed: true }] });
  const timeline = new Timeline("window");
  const rows = new Map(
    world
      .log()
      .envelopes.flatMap((envelope) => timeline.add(envelope))
      .map((row) => [row.key, row]),
  );
  const calls = [...rows.values()].filter((row) => row.type === "call" && row.source === "check");
  expect(calls).toMatchObject([{ state: "abandoned" }, { state: "passed" }]);
});

test("nothing is written through a link, and what is in the way is kept", async () => {
  const world = createWorld({
    files: { "dir/a.txt": "a\n", "hidden/b.txt": "b\n" },
    script: shellTurns('rm -r dir hidden; ln -s "$HOME" dir; echo /hidden > .gitignore'),
  });
  await world.user.run();
  const worktree = world.worktree();
  const outside = world.folder("outside");
  outside.write({ "b.txt": "not the run's\n" });
  symlinkSync(outside.path, worktree.file("hidden"));

  await expect(takeBack(world, "dir/a.txt")).rejects.toMatchObject(refused("wrong_state", "would replace dir"));
  const run = await takeBack(world, "hidden/b.txt");

  expect(world.home.has("a.txt")).toBe(false);
  expect(outside.read("b.txt")).toBe("not the run's\n");
  expect(worktree.read("hidden/b.txt")).toBe("b\n");
  expect(readlinkSync(`${run.kept_files[0]!.folder}/hidden`)).toBe(outside.path);
});

test("what a .gitignore hid is named at the gate once that is taken back", async () => {
  const world = await atGate({ files: {}, script: shellTurns("echo key > .gitignore; echo 1 > key; echo 1 > b.txt") });

  const run = await takeBack(world, ".gitignore");

  expect(run.approvals[0]!.cautions).toEqual(["With your edit, the change also took in key."]);
  expect(keptFiles(run)).toEqual([]);
});

test("a file that git can't write stays as it was, and the gate comes back", async () => {
  const world = await atGate({ files: { "a.txt": numbered(), ".gitattributes": "a.txt filter=fussy\n" } });
  const { head } = world.log().state;
  const smudge = `awk '/^line 5$/ { exit 1 } { print }'`;
  for (const [key, value] of Object.entries({ clean: "cat", smudge, required: "true" }))
    world.project.git("config", `filter.fussy.${key}`, value);
  const user = await userOf(world);

  const attempt = user.call("takeBack", await seen(user, "a.txt"));

  await expect(attempt).rejects.toMatchObject(refused("git_failed", "a.txt could not be written"));
  expect(await world.log().gate(2)).toMatchObject({ commit: head });
  expect(world.worktree().read("a.txt")).toBe(BOTH);
  rmSync(world.worktree().path, { recursive: true });
  await expect(user.call("takeBack", await seen(user, "b.txt"))).rejects.toMatchObject(refused("wrong_state", "gone"));
});
