import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { createWorld } from "../support/world.ts";

const GREET = "export function greetTheVisitor(name) {\n  return `Welcome back, ${name}`;\n}\n";
const OTHER = Array.from({ length: 9 }, (_, index) => `export const unrelatedSetting${index} = ${index};\n`).join("");

async function worldWithGreeting() {
  const world = createWorld({
    files: { "src/app.js": OTHER },
    config: { checks: ["test -f src/app.js"] },
    script: { turns: [[{ write: "src/app.js", text: OTHER + GREET }]] },
  });
  await world.user.run({ prompt: "Greet the visitor" });
  await world.user.send("Be polite");
  await world.vibe("approve", "1a", "--comment", "Reads well");
  return world;
}

test("gives the run of a line, with its prompt, agent, checks and approval", async () => {
  const world = await worldWithGreeting();

  expect((await world.vibe("why", "src/app.js:11", "--json")).json).toMatchObject({
    text: "  return `Welcome back, ${name}`;",
    commit: { id: world.log().state.merged_commit, author: "Test User <test@example.com>" },
    run: { id: "1a", agent: "scripted", checks: [{ command: "test -f src/app.js", passed: true }] },
    prompts: ["Greet the visitor", "Be polite"],
    approval: { by: "cli", comment: "Reads well" },
  });
  const { stdout } = await world.vibe("-C", "src", "why", "app.js:11:5");
  expect(stdout).toMatch(/Run +1a: Merged\nAgent +scripted\nPrompt +Greet the visitor\n[^]*Approved +from the CLI/);
  expect((await world.vibe("why", "src/app.js:1")).stdout).toContain("No run wrote it.");
});

test("follows a line that later moved: in its file, to another, by a rename, and by uncommitted edits", async () => {
  const world = await worldWithGreeting();
  const host = await world.host();
  const found = { run: { id: "1a" }, commit: { path: "src/app.js", line: 11 } };

  world.project.commit({ "src/app.js": GREET + OTHER }, "Move it up");
  expect(await host.call("why", { path: "src/app.js", line: 2 })).toMatchObject(found);

  world.project.commit({ "src/app.js": OTHER, "src/greet.js": GREET.replace("  return", "\treturn") }, "Move it out");
  expect(await host.call("why", { path: "src/greet.js", line: 2 })).toMatchObject(found);

  world.project.git("mv", "src/greet.js", "src/[héllo] *.js");
  world.project.git("commit", "--message", "Rename it");
  world.project.write({ "src/[héllo] *.js": `// New\n${GREET}` });
  expect(await host.call("why", { path: "src/[héllo] *.js", line: 3 })).toMatchObject(found);
  expect(await host.call("why", { path: "src/[héllo] *.js", line: 1 })).toMatchObject({ commit: null, run: null });
});

test("says when a line came back by an undo, and when the run's log is in another clone", async () => {
  const world = createWorld({ script: { turns: [[{ write: "README.md", text: "Replaced\n" }]] } });
  await world.user.run({ prompt: "Replace the heading", gates: [] });
  const { uuid } = world.log().state;
  expect((await world.vibe("why", "README.md:1")).stdout).toContain("the run had no merge gate");

  await world.user.undo();
  expect(await world.user.call("why", { path: "README.md", line: 1 })).toMatchObject({ undo: true, run: { id: "1a" } });

  rmSync(world.project.file(".vibe"), { recursive: true });
  expect(await world.user.call("why", { path: "README.md", line: 1 })).toMatchObject({ uuid, run: null });
});

test.for([
  ["README.md", "FILE:LINE"],
  ["README.md:0", "counted from 1"],
  ["README.md:2", "has only 1 line"],
  ["missing.txt:1", "no file missing.txt"],
  [".env:1", "doesn't track .env"],
  ["../home/.gitconfig:1", "not in the project"],
])("refuses %s", async ([place, message]) => {
  const world = createWorld();
  world.project.write({ ".env": "SECRET=1\n" });

  const refused = await world.vibe("why", place!);

  expect(refused.exitCode).not.toBe(0);
  expect(refused.stderr).toContain(message);
});
