import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { BUILT_CLI } from "../support/paths.ts";
import { createWorld, type World } from "../support/world.ts";

function install(world: World): string {
  const copy = world.root.file("installed");
  cpSync(dirname(BUILT_CLI), copy, { recursive: true, filter: (path) => !/renderer|node-pty|types/.test(path) });
  world.root.write({ "installed/package.json": { type: "module" } });
  return copy;
}

test("a command's compiled code is kept once, and a cache that V8 can't use is replaced", async () => {
  const world = createWorld();
  await world.user.run({});
  const file = world.data.file("compiled/node-list");
  const { stdout: listing } = await world.vibe("list");
  const [whole, { ino }] = [readFileSync(file), statSync(file)];

  expect((await world.vibe("list")).stdout).toBe(listing);
  expect(statSync(file).ino).toBe(ino);

  const index = whole.subarray(0, whole.indexOf("\n") + 1);
  const blanked = Buffer.concat([index, Buffer.alloc(whole.length - index.length)]);
  const ofOtherNode = Buffer.from(whole.toString("latin1").replace(process.version, "v20.0.0"), "latin1");
  for (const damaged of [Buffer.from("{"), whole.subarray(0, whole.length / 2), blanked, ofOtherNode]) {
    writeFileSync(file, damaged);
    expect(await world.vibe("list")).toMatchObject({ stdout: listing, stderr: "", exitCode: 0 });
    expect(readFileSync(file).equals(damaged)).toBe(false);
  }
});

test("a run, which changes V8's flags on its way, keeps code that the next one can use", async () => {
  const world = createWorld();
  async function cacheAfterRun() {
    expect((await world.vibe("run", "Write a file", "--no-wait", "--json")).exitCode).toBe(3);
    return statSync(world.data.file("compiled/node-run")).ino;
  }

  await cacheAfterRun();
  expect(await cacheAfterRun()).toBe(await cacheAfterRun());
});

test("nothing is kept for a mistyped command, and no data folder is made for the cache", async () => {
  const world = createWorld();
  await world.vibe("lsit");
  expect(world.data.has("compiled")).toBe(false);

  const env = { VIBE_DATA_DIR: world.root.file("unused") };
  expect((await world.spawn(process.execPath, [BUILT_CLI, "--version"], { env }).ended).exitCode).toBe(0);
  expect(world.root.has("unused")).toBe(false);
});

test("a host whose files were replaced under it says to start it again, and the run goes on after that", async () => {
  const world = createWorld({ script: { turns: [[{ write: "a.txt", text: "one\n" }, { wait: "update" }]] } });
  const copy = install(world);
  const command = world.spawn(process.execPath, [`${copy}/vibe.js`, "run", "Write a file", "--gates", "none"]);
  await world.agent.reached("update");

  for (const name of readdirSync(copy)) if (name.startsWith("chunk-")) rmSync(`${copy}/${name}`);
  world.agent.signal("update");

  const { stdout, stderr } = await command.ended;
  expect(stdout + stderr).toContain("Vibe was updated or removed while this process ran. Start it again.");
  expect(await world.user.resume("1a")).toMatchObject({ outcome: "merged" });
  expect(world.project.read("a.txt")).toBe("one\n");
});

test("a chunk that could not be loaded fails in the same way when it is asked for again", async () => {
  const world = createWorld();
  const copy = install(world);
  const attempt = 'try { require("./chunk-left.cjs"); } catch ({ message }) { console.error(message); }';
  world.root.write({
    "installed/chunk-left.cjs": 'require("./chunk-gone.cjs");',
    "installed/twice.cjs": `process.on("exit", () => { ${attempt} ${attempt} });`,
  });

  const args = ["--require", `${copy}/twice.cjs`, `${copy}/vibe.js`, "--version"];
  const { stderr } = await world.spawn(process.execPath, args).ended;

  expect(stderr.match(/Start it again/g)).toHaveLength(2);
});
