import { expect, test } from "vitest";
import { BUILT_CLI } from "../support/paths.ts";
import { fetchText, SITE } from "../support/services.ts";
import { createWorld, type World } from "../support/world.ts";
import { connect } from "./client.ts";

function serve(world: World, cwd = world.project.path) {
  return connect({ command: process.execPath, args: [BUILT_CLI, "mcp"], cwd, env: world.env });
}

test("an agent in a run's worktree lists the runs, and reads a brief and a diff", async () => {
  const writes = [
    { write: "a.bin", text: "\0\u0001" },
    { write: "b.txt", text: "hello\n" },
  ];
  const world = createWorld({ script: { turns: [[...writes, { say: "I wrote the greeting." }]] } });
  await world.vibe("run", "Add a greeting", "--no-wait");
  await world.vibe("add", "Later");
  const { call, close } = await serve(world, world.worktree().path);

  expect(JSON.parse((await call("list_runs")).text).runs).toMatchObject([
    { id: "2a", status: "draft" },
    { id: "1a", title: "Add a greeting", state: "Ready to merge", worktree: world.worktree().path },
  ]);
  expect(JSON.parse((await call("list_runs", { limit: 1 })).text)).toMatchObject({ total: 2, runs: [{ id: "2a" }] });
  expect(JSON.parse((await call("list_runs", { status: "waiting" })).text).runs).toMatchObject([{ id: "1a" }]);
  expect((await call("read_brief", { run: "1" })).text).toMatch(
    /Ready to merge.*Add a greeting.*I wrote the greeting/s,
  );

  const { text: diff } = await call("read_diff", { run: "1a" });
  expect(diff).toMatch(/^added a.bin \(binary\)\nadded b.txt \(\+1 -0\)\n.*Binary files differ\ndiff --git.*\+hello/s);
  expect((await call("read_diff", { run: "1a", path: "b.txt" })).text).toMatch(/^added b.txt[^]*\+hello\n$/);
  expect(await call("read_diff", { run: "1a", path: "c" })).toEqual({
    failed: true,
    text: "Run 1a doesn't change c. It changes a.bin, b.txt.",
  });
  expect((await call("read_diff", { run: "2a" })).text).toBe("Run 2a has changed nothing.");
  expect(await call("read_brief", { run: "9" })).toEqual({ failed: true, text: expect.stringContaining("no run 9") });
  expect(await close()).toBe(0);
});

test("a long answer comes in pages that join up", async () => {
  const { call } = await serve(createWorld());
  const prompt = `Long\n${"🙂 word ".repeat(9000)}end`;
  await call("add_draft", { prompt });
  const pages: string[] = [];
  for (let offset: string | undefined = "0"; offset;) {
    const { text } = await call("read_brief", { run: "1a", offset: Number(offset) });
    const [page = "", next] = text.split(/\n\[Cut, .* offset (\d+)\.\]$/);
    pages.push(page);
    offset = next;
  }
  expect(pages).toHaveLength(3);
  expect(pages.join("").endsWith(prompt)).toBe(true);
});

test("a draft gets the user's settings and no others, and no tool starts or approves it", async () => {
  const world = createWorld({ config: { checks: ["true"] }, user: { permissions: "ask" } });
  const { call, request } = await serve(world);
  const { tools } = (await request("tools/list")).result;
  expect(tools.map(({ name }: { name: string }) => name)).toEqual([
    "list_runs",
    "read_brief",
    "read_diff",
    "add_draft",
  ]);

  for (const extra of [{ permissions: "all" }, { gates: [] }, { checks: [] }, { draft: false }, { prompt: " " }]) {
    expect((await call("add_draft", { prompt: "Tidy up", ...extra })).failed).toBe(true);
  }
  expect((await call("add_draft", { prompt: "Tidy up" })).text).toContain("Saved draft 1a: Tidy up");
  for (const name of ["start", "approve"]) expect((await call(name, { run: "1a" })).failed).toBe(true);

  expect((await world.vibe("list", "--json")).json).toMatchObject([
    { status: "draft", settings: { permissions: "ask", gates: ["merge"], checks: ["true"] } },
  ]);
  expect(world.agent.record).toEqual([]);
});

test("outside a repository it still connects, and each tool says what is wrong", async () => {
  const world = createWorld();
  const { call } = await serve(world, world.home.path);
  expect(await call("list_runs")).toEqual({ failed: true, text: expect.stringContaining("not in a git repository") });
});

test.each(["resume", "load"] as const)(
  "a hosted agent is given the server when it opens, and on %s",
  async (reopen) => {
    const world = createWorld({ script: { reopen, turns: [[{ write: "a.txt", text: "a" }, { say: "Done." }]] } });
    await world.vibe("run", "Task", "--no-wait");
    await world.vibe("reject", "1a", "--reason", "Again");
    const [{ mcpServers }] = world.agent.received("session/new");
    expect(world.agent.received(`session/${reopen}`)).toMatchObject([{ mcpServers }]);

    const [{ name, command, args, env }] = mcpServers;
    const given = Object.fromEntries(env.map((variable: Record<string, string>) => [variable.name, variable.value]));
    const { PATH, HOME } = world.env;
    const { call } = await connect({ command, args, cwd: world.home.path, env: { PATH, HOME, ...given } });
    expect(name).toBe("vibe");
    expect((await call("add_draft", { prompt: "Next" })).text).toContain("Saved draft 2a");
  },
);

test("a hosted agent starts and reads its own run's dev server, which outlasts the agent and its tools", async () => {
  const world = createWorld({ ...SITE, script: { turns: [[{ write: "a.txt", text: "a" }, { wait: "served" }]] } });
  await (await world.host()).call("create", { prompt: "Task" });
  await world.agent.reached("served");
  const [{ command, args, env }] = world.agent.received("session/new")[0].mcpServers;
  const given = Object.fromEntries(env.map((variable: Record<string, string>) => [variable.name, variable.value]));
  const tools = await connect({ command, args, cwd: world.home.path, env: { ...world.env, ...given } });
  expect((await tools.call("read_dev_server")).text).toContain("no dev server yet");

  const { text } = await tools.call("start_dev_server");
  const [url] = /http:\S+/.exec(text)!;
  expect(text).toMatch(/^The dev server answers at [^]*Serving 1a$/);
  await fetchText(`${url}/a.txt`);
  await expect.poll(async () => (await tools.call("read_dev_server")).text).toContain("GET /a.txt");
  await tools.close();
  world.agent.signal("served");

  expect(await world.log().status("waiting")).toMatchObject({ dev: { state: "running" } });
  expect(await fetchText(`${url}/a.txt`)).toBe("a");
});
