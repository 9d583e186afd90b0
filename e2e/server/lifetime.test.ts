import { readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { VibeClient } from "../../engine/client/client.ts";
import { findServer } from "../../engine/client/local.ts";
import { pair } from "../../engine/client/requests.ts";
import { askShell, launchDesktop, whyNoDesktop } from "../support/desktop.ts";
import { PACKAGE_ROOT } from "../support/paths.ts";
import { suite } from "../support/suite.ts";
import { until } from "../support/until.ts";
import { createWorld, type World } from "../support/world.ts";
import { serve } from "./serve.ts";

function announced(world: World): string[] {
  return readdirSync(world.data.file("servers")).map((name) => `servers/${name}`);
}

test("a server announces itself in a private file, and stopping it interrupts its runs and removes the file", async () => {
  const world = createWorld({ script: { turns: [[{ wait: "never" }]] } });
  const server = await serve(world);
  const [file] = announced(world);
  expect(statSync(world.data.file(file!)).mode & 0o777).toBe(0o600);
  expect(JSON.parse(world.data.read(file!))).toMatchObject({
    url: server.url,
    token: server.token,
    projects: [{ root: world.project.path, api: server.api }],
  });

  await server.client.call("create", { prompt: "Wait" });
  await server.listen("stream");
  await world.agent.reached("never");
  expect(await server.command.stop("SIGINT")).toMatchObject({ exitCode: 0, stderr: "" });
  expect(announced(world)).toEqual([]);
  expect(world.log().state.status).toBe("interrupted");
});

test("a killed server's file is ignored and cleared, and a damaged one is ignored", async () => {
  const world = createWorld();
  await (await serve(world)).command.stop("SIGKILL");
  world.data.write({ "servers/1-1.json": "{" });
  expect(announced(world)).toHaveLength(2);
  const { exitCode, stderr } = await world.vibe("pair");
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('Run "vibe serve"')]);
  expect(announced(world)).toEqual(["servers/1-1.json"]);
});

test("two servers share one project and one data folder, each with its own token", async () => {
  const world = createWorld();
  const [first, second] = await Promise.all([serve(world), serve(world)]);
  expect(announced(world)).toHaveLength(2);
  expect((await second.ask("runs", { headers: { Authorization: `Bearer ${first.token}` } })).status).toBe(401);

  const runs = await Promise.all([first, second].map(({ client }) => client.call("create", { prompt: "Write" })));
  expect(runs.map(({ id }) => id).toSorted()).toEqual(["1a", "2a"]);
  const [ofFirst, ofSecond] = runs.map(({ id }) => world.log(id));
  await second.client.call("approve", { run: ofFirst!.id, approval: (await ofFirst!.gate()).approval });
  expect(await ofFirst!.status("done")).toMatchObject({ outcome: "merged" });

  const { approval } = await ofSecond!.gate();
  await second.command.stop();
  expect(findServer(world.project.path, world.env)?.token).toBe(first.token);
  await first.client.call("approve", { run: ofSecond!.id, approval });
  expect(await ofSecond!.status("done")).toMatchObject({ outcome: "merged" });
});

test("a folder leads to the server of its own repository only", async () => {
  const world = createWorld({ files: { "src/a.txt": "" } });
  const { api } = await serve(world);
  world.project.git("init", "--quiet", "vendor/other");
  expect(findServer(world.project.file("src"), world.env)?.api).toBe(api);
  expect(findServer(world.project.file("vendor/other"), world.env)).toBeUndefined();
  expect(findServer(world.home.path, world.env)).toBeUndefined();
});

test("a port that is taken or is no port gets a clear error", async () => {
  const world = createWorld();
  const { port } = await serve(world);
  const taken = await world.vibe("serve", "--port", String(port));
  expect([taken.exitCode, taken.stderr]).toEqual([1, expect.stringContaining(`Port ${port} is in use`)]);
  const proxied = await world.vibe("serve", "--port", String(port), "--public-url", "https://box.example");
  expect(proxied.stderr).toContain("have your proxy forward to that");
  expect((await world.vibe("serve", "--port", "70000")).exitCode).toBe(2);
  expect(announced(world)).toHaveLength(1);
});

test("another package can import the client, with its types", async () => {
  const world = createWorld();
  await serve(world);
  const consumer = world.folder("consumer");
  const source = `import { VibeClient } from "vibe/client";
    import { findServer } from "vibe/client/local";
    const client = new VibeClient({ endpoint: () => findServer("../project") });
    const run = await client.call("create", { prompt: "From outside", draft: true });
    console.log(run.title);
    // @ts-expect-error
    export const misspelt = () => client.call("create", { promt: run.titel });`;
  const compilerOptions = { module: "nodenext", strict: true, types: [], outDir: "out" };
  consumer.write({ "main.mts": source, "tsconfig.json": { compilerOptions }, "node_modules/.keep": "" });
  symlinkSync(PACKAGE_ROOT, consumer.file("node_modules/vibe"));
  const node = (program: string) => world.spawn(process.execPath, [program], { cwd: consumer.path }).ended;
  expect(await node(join(PACKAGE_ROOT, "node_modules/.bin/tsc"))).toMatchObject({ exitCode: 0, stdout: "" });
  expect((await node("out/main.mjs")).stdout).toBe("From outside\n");
});

suite("the desktop app's server", whyNoDesktop(), () => {
  test("serves the open project, pairs with a code from its window, and is withdrawn on quitting", async () => {
    const world = createWorld();
    const desktop = await launchDesktop(world, { project: world.project.path });
    const endpoint = await until(
      () => findServer(world.project.path, world.env),
      () => "the app's announcement",
    );
    const { code, link } = (await askShell(desktop.page, "pairingCode")).value;
    expect(await pair(new URL(link).origin, code)).toMatchObject({ token: endpoint.token });
    await new VibeClient({ endpoint }).call("create", { prompt: "Write a file", gates: [] });
    expect(await world.log().status("done")).toMatchObject({ outcome: "merged" });

    await desktop.stop();
    expect(announced(world)).toEqual([]);
  });
});
