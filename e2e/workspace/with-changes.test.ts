import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { WHY_NO_POSIX_FILES } from "../support/systems.ts";
import { COLLECT_GARBAGE, shellTurns } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";

const files = {
  "edited.txt": "one\n",
  "staged.txt": "one\n",
  "deleted.txt": "one\n",
  "other.txt": "one\n",
  "tool.sh": "one\n",
};

function stateOf({ project }: World): string {
  return [
    project.git("status", "--porcelain", "--untracked-files=all"),
    project.git("diff"),
    project.git("diff", "--cached"),
  ].join("\n");
}

async function atGate(turn = "echo agent >> edited.txt && echo agent >> 'new/a b.txt' && echo agent > made.txt") {
  const world = createWorld({ files, config: { copy: ["local.env"] }, script: shellTurns(turn) });
  const { project } = world;
  project.write({ "staged.txt": "staged\n" });
  project.git("add", "staged.txt");
  project.write({
    "edited.txt": "mine\n",
    "staged.txt": "staged, and more\n",
    "new/a b.txt": "new\n",
    "local.env": "KEY=1\n",
  });
  rmSync(project.file("deleted.txt"));
  // Windows has no modes, so there it is an edit.
  if (WHY_NO_POSIX_FILES) project.write({ "tool.sh": "two\n" });
  else chmodSync(project.file("tool.sh"), 0o755);
  symlinkSync("edited.txt", project.file("link"));
  const before = stateOf(world);
  const run = await world.user.run({ with_changes: true });
  return { world, project, before, run };
}

test("the edits are part of the run, and at the landing they make way for it", async () => {
  const { world, project, before, run } = await atGate();
  expect(stateOf(world)).toBe(before);
  expect(await world.user.changed()).toEqual([
    "deleted.txt",
    "edited.txt",
    "link",
    "made.txt",
    "new/a b.txt",
    "staged.txt",
    "tool.sh",
  ]);
  expect(world.log().all("notice")).toEqual([]);
  project.write({ "other.txt": "since\n" });
  project.commit({ "newer.txt": "newer\n" });

  expect((await world.user.approve()).outcome).toBe("merged");

  expect(project.git("status", "--porcelain")).toBe(" M other.txt\n?? local.env");
  expect(["edited.txt", "new/a b.txt", "staged.txt"].map((file) => project.read(file))).toEqual([
    "mine\nagent\n",
    "new\nagent\n",
    "staged, and more\n",
  ]);
  expect(project.git("show", `refs/vibe/1a-${run.uuid}-yours:staged.txt`)).toBe("staged");
});

test.for([
  ["edited", ({ project }: World) => project.write({ "edited.txt": "mine, and newer\n" })],
  [
    "saved with other line ends",
    ({ project }: World) => project.write({ ".git/info/attributes": "* text=auto\n", "edited.txt": "mine\r\n" }),
  ],
  [
    "staged as something else",
    ({ project }: World) => {
      project.write({ "edited.txt": "only in the index\n" });
      project.git("add", "edited.txt");
      project.write({ "edited.txt": "mine\n" });
    },
  ],
] as const)("a file that was %s since is in the way, and nothing is touched", async ([, change]) => {
  const { world, project } = await atGate();
  change(world);
  const [before, text] = [stateOf(world), project.read("edited.txt")];

  const run = await world.user.approve();

  expect(run).toMatchObject({
    reason_code: "landing_blocked",
    reason: expect.stringContaining("in the way: edited.txt."),
  });
  expect([stateOf(world), project.read("edited.txt")]).toEqual([before, text]);
});

test("if git refuses after the edits have made way, they are put back, staged as they were", async () => {
  const { world, project, before } = await atGate();
  project.write({ ".git/info/exclude": "made.txt\n", "made.txt": "ignored, and mine\n" });

  const run = await world.user.approve();

  expect(run).toMatchObject({ reason_code: "landing_blocked", reason: expect.stringContaining("made.txt") });
  expect(world.log().types).toContain("landing_abandoned");
  expect([stateOf(world), project.read("new/a b.txt")]).toEqual([before, "new\n"]);
  rmSync(project.file("made.txt"));
  expect((await world.user.resume()).outcome).toBe("merged");
});

test("edits that the user has committed or stashed meanwhile are no obstacle", async () => {
  const { world, project } = await atGate("echo agent > made.txt");
  project.git("commit", "--quiet", "--message", "Mine", "edited.txt");
  project.git("stash", "--quiet");

  expect((await world.user.approve()).outcome).toBe("merged");
  expect(project.git("status", "--porcelain")).toBe("?? local.env");
});

test("undo gives the edits back uncommitted", async () => {
  const { world, project } = await atGate();
  const start = project.git("rev-parse", "HEAD");
  const mine = project.git("diff", "HEAD");
  await world.user.approve();
  await world.spawn("sh", ["-c", COLLECT_GARBAGE]).ended;

  expect((await world.user.undo()).outcome).toBe("reverted");

  expect(project.git("diff", start, "HEAD")).toBe("");
  expect(project.git("diff")).toBe(mine);
  expect([project.read("new/a b.txt"), project.read("link"), project.has("made.txt")]).toEqual([
    "new\n",
    "mine\n",
    false,
  ]);
});

test("undo refuses where it couldn't, and changes nothing", async () => {
  const { world, project } = await atGate("git checkout main -- edited.txt");
  const { merged_commit } = await world.user.approve();
  project.write({ "edited.txt": "newer\n" });
  await expect(world.user.undo()).rejects.toThrow("you have newer edits to edited.txt");

  project.git("switch", "--quiet", "--create", "other");
  await expect(world.user.undo()).rejects.toThrow("main is not checked out");
  expect(project.git("rev-parse", "main")).toBe(merged_commit);
});

test("discard leaves the checkout alone", async () => {
  const { world, before } = await atGate();

  await world.user.discard();

  expect(stateOf(world)).toBe(before);
});

test("edits are brought only to the branch that they were made on, and a draft takes them when it starts", async () => {
  const world = createWorld({ files, script: shellTurns("true") });
  world.project.git("branch", "other");
  await expect(world.user.run({ with_changes: true, base: "other" })).rejects.toThrow(
    "Your edits are on main, and the run's base is other",
  );

  await world.user.draft({ with_changes: true });
  world.project.write({ "edited.txt": "later\n" });

  expect(await world.user.start()).toMatchObject({ status: "waiting", brought_files: ["edited.txt"] });
});
