import { expect, test } from "vitest";
import { openBusyShell, openShell, serveRun, SITE } from "../support/services.ts";
import { createWorld } from "../support/world.ts";
import { serve } from "./serve.ts";

test("a shell takes the token, and never the cookie, another origin or an agent", async () => {
  const world = createWorld();
  await world.user.run();
  const server = await serve(world);
  const cookie = (await server.pair(server.code)).headers["set-cookie"]![0].split(";")[0];
  const shell = await openShell(server.client);
  const requests: [path: string, body?: object][] = [
    ["shell", { run: "1a" }],
    ["type-in-shell", { shell: shell.shell, text: "touch got-in\r" }],
    ["resize-shell", { shell: shell.shell, columns: 9, rows: 9 }],
    ["close-shell", { shell: shell.shell }],
    [`shells/${shell.shell}/screen`],
  ];

  for (const [path, body] of requests) {
    const statusWith = async (headers: Record<string, string | undefined>) =>
      (await server.open(path, { body, headers })).statusCode;
    expect(await statusWith({ Authorization: undefined, Cookie: cookie }), path).toBe(401);
    expect(await statusWith({ Origin: "http://localhost:5173" }), path).toBe(403);
    expect((await server.ask(path, { body, headers: { "Vibe-Run": "1a" } })).text, path).toContain('"forbidden"');
  }

  await shell.type("echo typed-$VIBE_RUN; exit\r");
  await shell.ended;
  expect(shell.text).toContain("typed-1a");
  expect(world.worktree().has("got-in")).toBe(false);
  expect(world.log().all("service_started")).toHaveLength(1);
});

test.each(["SIGTERM", "SIGKILL"] as const)("a server that gets %s leaves no shell or dev server", async (signal) => {
  const world = createWorld(SITE);
  await world.user.run();
  const server = await serve(world);
  await serveRun(world, server.client);
  await openBusyShell(server.client);

  await server.command.stop(signal);

  expect(world.processes().length > 0).toBe(signal === "SIGKILL");
  expect(await world.user.call("list", {})).toMatchObject([{ status: "waiting", services: [] }]);
  expect(world.processes()).toEqual([]);
  expect(world.log().all("service_ended")).toHaveLength(2);
});
