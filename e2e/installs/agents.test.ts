import { readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { servePackage } from "../support/package-registry.ts";
import { createWorld } from "../support/world.ts";

/** A world whose agent `wren` is an npm package that isn't installed yet. */
async function setUp(pinned: object = {}) {
  const world = createWorld();
  const [program, folder] = world.agent.acp.args;
  const manifest = {
    name: "wren-acp",
    version: "1.2.3",
    bin: { wren: "main.js" },
    scripts: { postinstall: "touch built" },
  };
  const registry = await servePackage(world, manifest, { "main.js": `import(${JSON.stringify(program)});\n` });
  world.addAgent(
    "wren",
    {},
    { package: { name: "wren-acp", version: "1.2.3", ...pinned }, acp: { command: "wren", args: [folder] } },
  );
  const status = async () => (await world.vibe("agents", "--json")).json.at(-1);
  return { world, registry, status, contents: () => readdirSync(world.data.file("agents/wren")) };
}

const BUILT = "agents/wren/1.2.3/node_modules/wren-acp/built";

test("an agent is installed from outside any project, without its scripts, and then runs", async () => {
  const { world, registry, status } = await setUp();
  registry.release();
  expect((await world.vibe("run", "Work", "--agent", "wren")).stderr).toContain("vibe agents install wren");

  expect((await world.vibe("-C", world.home.path, "agents", "install", "wren")).stdout).toContain("now installed");

  expect(await status()).toMatchObject({ installed: true, source: "vibe" });
  expect(world.data.has(BUILT)).toBe(false);
  expect((await world.vibe("agents", "install", "wren")).stdout).toContain("already installed");
  await world.vibe("run", "Work", "--agent", "wren", "--gates", "none");
  expect(world.log().state).toMatchObject({ agent: "wren", outcome: "merged" });
});

test("a package's scripts run if its entry asks for them", async () => {
  const { world, registry } = await setUp({ scripts: true });
  registry.release();

  await world.vibe("agents", "install", "wren");

  expect(world.data.has(BUILT)).toBe(true);
});

test("an agent on the PATH wins, and is not installed again", async () => {
  const { world, registry, status } = await setUp();
  registry.release();
  await world.vibe("agents", "install", "wren");
  world.bin.write({ wren: "#!/bin/sh\n" });
  expect(await status()).toMatchObject({ source: "path", path: world.bin.file("wren") });

  rmSync(world.data.file("agents/wren"), { recursive: true });
  await world.vibe("agents", "install", "wren");

  expect(world.data.has("agents/wren")).toBe(false);
});

test.for(["SIGINT", "SIGKILL"] as const)(
  "an install ended by %s leaves nothing usable, and the next clears up",
  async (signal) => {
    const { world, registry, status, contents } = await setUp();
    const install = world.start("agents", "install", "wren");
    await expect.poll(() => registry.downloads).toBe(1);

    await install.stop(signal);

    expect(await status()).toMatchObject({ installed: false });
    expect(contents()).toHaveLength(signal === "SIGINT" ? 0 : 1);
    const next = world.start("agents", "install", "wren");
    await expect.poll(() => registry.downloads).toBe(2);
    registry.release();
    expect((await next.ended).exitCode).toBe(0);
    expect(contents()).toEqual(["1.2.3"]);
  },
);

test("two processes that install at once both succeed", async () => {
  const { world, registry, contents } = await setUp();
  const installs = [1, 2].map(() => world.vibe("agents", "install", "wren", "--json"));
  await expect.poll(() => registry.downloads).toBe(2);

  registry.release();

  expect(await Promise.all(installs)).toMatchObject([{ exitCode: 0 }, { exitCode: 0 }]);
  expect(contents()).toEqual(["1.2.3"]);
});

test("through the seam, an install reports its progress, and can be cancelled", async () => {
  const { world, registry, contents } = await setUp();
  const host = await world.host();
  const agent = "wren";
  const cancelled = expect(host.call("installAgent", { agent })).rejects.toThrow(/cancelled/);
  await expect.poll(() => registry.downloads).toBe(1);
  expect((await host.call("agents", {})).at(-1)).toMatchObject({ installing: true, installed: false });
  expect(await host.call("cancelInstall", { agent })).toMatchObject({ installing: false });
  await cancelled;
  expect(contents()).toEqual([]);

  registry.release();
  const installing = host.call("installAgent", { agent });
  const messages = [];
  for (let progress = await host.call("installProgress", { agent }); progress;) {
    messages.push(progress.message);
    progress = await host.call("installProgress", { agent, after: progress.step });
  }

  expect(messages).toContain("Downloading: 1 package so far");
  expect(await installing).toMatchObject({ installed: true });
});

test("a failed install quotes npm, and leaves nothing", async () => {
  const { world, contents } = await setUp({ version: "9.9.9" });

  const { exitCode, stderr } = await world.vibe("agents", "install", "wren");

  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/not installed.*No matching version/s);
  expect(contents()).toEqual([]);

  const host = await world.host();
  await expect(host.call("installAgent", { agent: "wren" })).rejects.toThrow("not installed");
  expect((await host.call("agents", {})).at(-1).install_error).toContain("No matching version");
});

test("an agent that has no package, or no id, is refused with what to do", async () => {
  const world = createWorld();

  expect((await world.vibe("agents", "install", "cursor")).stderr).toContain('"cursor-agent" is on your PATH');
  expect((await world.vibe("agents", "install", "codx")).stderr).toContain('Did you mean "codex"?');
});
