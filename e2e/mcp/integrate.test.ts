import { cpSync, readlinkSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { BUILT_CLI } from "../support/paths.ts";
import { createWorld } from "../support/world.ts";
import { connect } from "./client.ts";

test("add, status and remove work on one scope at a time", async () => {
  const world = createWorld();
  const added = await world.vibe("integrate", "add", "gemini", "--scope", "project");
  expect(added.stdout).toContain(`gemini  project  MCP server  added  ${world.project.file(".gemini/settings.json")}`);
  await world.vibe("integrate", "remove", "gemini");
  expect((await world.vibe("integrate", "status", "gemini", "--json")).json).toMatchObject({
    global: { mcp: { state: "absent" }, skill: { state: "absent" } },
    project: { mcp: { state: "added" }, skill: { state: "added" } },
  });
  expect((await world.vibe("integrate", "status")).stdout).toMatch(/codex +global +skill +not added/);
  await world.vibe("integrate", "remove", "gemini", "--scope", "project");
  expect(world.project.git("status", "--porcelain", "--ignored")).toBe("");
});

test("only the project scope needs a repository", async () => {
  const world = createWorld();
  const add = (...flags: string[]) => world.vibe("-C", world.home.path, "integrate", "add", "claude", ...flags);
  expect((await add("--json")).json).toMatchObject({ global: { mcp: { state: "added" } }, project: { mcp: null } });
  expect((await add("--scope", "project", "--json")).json.error.code).toBe("not_a_repository");
});

test.each([
  [["add", "cluade"], 1, 'Did you mean "claude"?'],
  [["add", "pi"], 1, "doesn't know where Pi keeps its MCP config"],
  [["add", "claude"], 1, ".claude.json is not valid JSON (line 1"],
  [["add", "claude", "--scope", "all"], 2, "global, project"],
  [["remove"], 2, "agent"],
])("integrate %j fails with %i and says why", async (args, exitCode, message) => {
  const world = createWorld();
  world.home.write({ ".claude.json": "{" });
  expect(await world.vibe("integrate", ...args)).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
});

test("the injected entry answers with a bare environment, and follows Vibe when it moves", async () => {
  const world = createWorld();
  const data = world.folder(`it's "my" $data`);
  cpSync(world.data.path, data.path, { recursive: true });
  world.env.VIBE_DATA_DIR = data.path;
  const old = world.folder("old");
  cpSync(dirname(BUILT_CLI), old.path, { recursive: true });
  old.write({ "package.json": { type: "module" } });
  await world.spawn(process.execPath, [old.file("vibe.js"), "integrate", "add", "claude"]).ended;
  expect(data.read("bin/vibe")).toContain(old.path);

  rmSync(old.path, { recursive: true });
  await world.vibe("list");
  const entry = JSON.parse(world.home.read(".claude.json")).mcpServers.vibe;
  const { PATH, HOME } = world.env;
  const { call } = await connect({ ...entry, cwd: world.project.path, env: { PATH, HOME } });
  expect((await call("add_draft", { prompt: "Task" })).text).toContain("Saved draft 1a");
});

test("integrate path links the command, and says if its folder is not on PATH", async () => {
  const world = createWorld();
  const folder = world.home.file(".local/bin");
  expect((await world.vibe("integrate", "path")).stdout).toBe(`Add ${folder} to your PATH.\n`);
  expect(readlinkSync(`${folder}/vibe`)).toBe(world.data.file("bin/vibe"));
  world.env.PATH += `:${folder}`;
  expect((await world.spawn("vibe", ["integrate", "path"]).ended).stdout).toBe("vibe is on your PATH.\n");
});

test.each(["home/.local/bin/vibe", "bin/vibe"])("someone else's %s is neither replaced nor hidden", async (other) => {
  const world = createWorld();
  world.root.write({ [other]: "#!/bin/sh\n" });
  const { exitCode, stderr } = await world.vibe("integrate", "path");
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`${world.root.file(other)} is another "vibe"`)]);
  expect(world.root.read(other)).toBe("#!/bin/sh\n");
  expect(await (await world.host()).call("commandStatus", {})).toMatchObject({ state: "taken" });
});
