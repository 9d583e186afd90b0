// Mistral Vibe's command is `vibe` too.
import { rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { connect } from "../mcp/client.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { createWorld, type World } from "../support/world.ts";

const OTHER = '#!/bin/sh\ntouch "$HOME/other-ran"\n';

async function clashIn(world: World) {
  const { json, exitCode } = await world.vibe("doctor", "--json");
  expect(exitCode).toBe(0);
  return json.find(({ subject }) => subject === "Command");
}

test("doctor notices it before or after this one on the PATH, and doesn't run it", async () => {
  const world = createWorld();
  const [ours, other] = [world.folder("ours"), world.folder("other")];
  symlinkSync(BUILT_CLI, ours.file("vibe"));
  other.write({ vibe: OTHER });
  // As npm writes for another copy where it makes no link.
  world.bin.write({ vibe: '#!/bin/sh\nexec node "$basedir/node_modules/vibe/dist/vibe.js" "$@"\n' });
  const rest = `${world.env.PATH}:${world.data.file("bin")}`;

  world.env.PATH = `${ours.path}:${rest}`;
  expect(await clashIn(world)).toBeUndefined();

  world.env.PATH = `${ours.path}:${rest}:${other.path}`;
  expect((await clashIn(world)).message).toMatch(`Your shell finds ${ours.file("vibe")} first`);

  world.env.PATH = `${other.path}:${ours.path}:${rest}`;
  const { verdict, message } = await clashIn(world);
  expect(verdict).toBe("note");
  expect(message).toContain(`${other.file("vibe")} is another "vibe"`);
  expect(message).toContain(`alias such as "vb" for ${world.data.file("bin/vibe")}`);
  expect(world.home.has("other-ran")).toBe(false);
});

test("it isn't overwritten where the stable command would go, nor through a link there", async () => {
  const world = createWorld();
  world.data.write({ "bin/vibe": OTHER });

  expect((await world.vibe("list")).exitCode).toBe(0);
  const { exitCode, stderr } = await world.vibe("integrate", "add", "claude");
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('is another "vibe"')]);
  expect(world.data.read("bin/vibe")).toBe(OTHER);
  expect(world.home.has(".claude.json")).toBe(false);

  world.bin.write({ vibe: OTHER });
  rmSync(world.data.file("bin/vibe"));
  symlinkSync(world.bin.file("vibe"), world.data.file("bin/vibe"));
  expect((await world.vibe("completions", "bash")).exitCode).toBe(1);
  expect(world.bin.read("vibe")).toBe(OTHER);
});

test("a run never starts it, and an agent is never told to", async () => {
  const world = createWorld({ script: { turns: [[{ mcp: "list_runs" }, { write: "a.txt", text: "a\n" }]] } });
  world.bin.write({ vibe: OTHER });
  await world.vibe("run", "Work", "--detach", "--gates", "none");
  await world.log().status("done");

  const server = { command: process.execPath, args: [BUILT_CLI, "mcp"], cwd: world.project.path, env: world.env };
  const { call } = await connect(server);
  const own = world.data.file("bin/vibe");
  expect((await call("read_brief", { run: "9z" })).text).toContain(`"${own} list"`);
  expect((await call("add_draft", { prompt: "Later" })).text).toContain(`"${own} start 2a"`);
  expect(world.home.has("other-ran")).toBe(false);
});
