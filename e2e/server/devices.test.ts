import { readdirSync, statSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { suite } from "../support/suite.ts";
import { until } from "../support/until.ts";
import { createWorld, type World } from "../support/world.ts";
import { scanText } from "./scan.ts";
import { serve } from "./serve.ts";
import { serveBehindProxy, WHY_NO_PROXY } from "./tls-proxy.ts";

type Proxy = Awaited<ReturnType<typeof serveBehindProxy>>;

async function pairDevice(world: World, proxy: Proxy, choices: object = {}) {
  const { code } = await world.user.call("pairDevice", {});
  const { json, headers } = await proxy.ask("/api/v1/pair", {
    body: { code, ...choices },
    headers: { Origin: proxy.url },
  });
  const cookie = headers["set-cookie"]![0];
  return {
    ...json,
    cookie,
    byToken: { headers: { Authorization: `Bearer ${json.token}` } },
    byCookie: { headers: { Cookie: cookie.split(";")[0] } },
  };
}

suite("behind a TLS proxy", WHY_NO_PROXY, () => {
  test("a foreign Host or Origin is refused, even from a paired device", async () => {
    const world = createWorld();
    const proxy = await serveBehindProxy(world);
    const phone = await pairDevice(world, proxy);
    const foreign = [
      { Host: "site.example" },
      { Host: "site.example", Origin: proxy.url, "X-Forwarded-Host": new URL(proxy.url).host },
      { Host: "vibe.localhost.site.example" },
      { Host: "vibe.localhost:1" },
      { Origin: "https://site.example" },
      { Origin: "https://vibe.localhost:1" },
      { Origin: proxy.url.replace("https", "http") },
      { Origin: proxy.server.url },
      { Origin: "null" },
    ];
    for (const sent of foreign) {
      const headers = { ...phone.byToken.headers, ...sent };
      const answers = await Promise.all([
        ...["/", "runs", "stream"].map((path) => proxy.ask(path, { headers })),
        proxy.ask("/api/v1/pair", { body: { code: proxy.server.code }, headers }),
      ]);
      for (const { status, json } of answers)
        expect([status, json.error.code], JSON.stringify(sent)).toEqual([403, "forbidden"]);
    }
    expect((await proxy.ask("runs", phone.byToken)).status).toBe(200);
    expect((await proxy.ask("runs")).status).toBe(401);
    expect(proxy.server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect((await proxy.server.ask("runs")).status).toBe(200);
  });

  test.each([true, false])("a device gets its own token and a Secure cookie (Host kept: %s)", async (keepsHost) => {
    const world = createWorld();
    const proxy = await serveBehindProxy(world, { keepsHost });
    const phone = await pairDevice(world, proxy, { name: " Ana's phone ", remember: true });

    expect(phone.token).not.toBe(proxy.server.token);
    expect(phone.device).toMatchObject({ name: "Ana's phone", remembered: true });
    expect(phone.project.api).toBe(proxy.server.api.replace(proxy.server.url, proxy.url));
    expect(phone.cookie).toMatch(/; HttpOnly; Secure; SameSite=Strict$/);
    expect((await proxy.open("stream", phone.byCookie)).statusCode).toBe(200);
    expect((await proxy.ask("runs", phone.byCookie)).status).toBe(401);
    const cookieKey = phone.byCookie.headers.Cookie.split("=")[1];
    for (const wrong of [cookieKey, `${phone.device.id}.`, `${phone.token}0`])
      expect((await proxy.ask("runs", { headers: { Authorization: `Bearer ${wrong}` } })).status).toBe(401);
    const foreign = { ...phone.byToken.headers, Origin: "https://site.example" };
    expect((await proxy.ask("runs", { headers: foreign })).status).toBe(403);

    const file = `devices/${phone.device.id}.json`;
    expect(statSync(world.data.file(file)).mode & 0o777).toBe(0o600);
    const stored = readdirSync(world.data.path, { recursive: true, encoding: "utf8" })
      .filter((path) => statSync(world.data.file(path)).isFile())
      .map((path) => world.data.read(path));
    for (const key of [phone.token, cookieKey]) expect(stored.join()).not.toContain(key.split(".")[1]);

    utimesSync(world.data.file(file), 0, 0);
    await proxy.ask("runs", phone.byToken);
    const [listed] = (await world.user.call("devices", {})).devices;
    expect(Date.parse(listed!.last_seen_at)).toBeGreaterThanOrEqual(Date.parse(listed!.paired_at));
  });

  test("revoking cuts a device's streams, shells and codes, and leaves another device's", async () => {
    const world = createWorld();
    await world.user.run();
    const proxy = await serveBehindProxy(world);
    const connect = async (name: string) => {
      const device = await pairDevice(world, proxy, { name, remember: true });
      const shell = (await proxy.ask("shell", { ...device.byToken, body: { run: "1a" } })).json.id;
      const streams = await Promise.all([
        proxy.open("stream", device.byToken),
        proxy.open("runs/1a/stream", device.byCookie),
        proxy.open(`shells/${shell}/screen`, device.byToken),
      ]);
      return { ...device, shell, streams: streams.map((stream) => stream.resume()) };
    };
    const [lost, kept] = [await connect("Lost"), await connect("Kept")];
    const { code } = (await proxy.ask("pairing-codes", { ...lost.byToken, body: {} })).json;
    expect((await world.vibe("devices")).stdout).toMatch(new RegExp(`${lost.device.id} .* until revoked +Lost\n`));
    expect(lost.streams.map(({ closed }: { closed: boolean }) => closed)).toEqual([false, false, false]);

    expect((await world.vibe("-C", world.home.path, "devices", "revoke", lost.device.id)).stdout).toContain(
      'Revoked "Lost"',
    );

    await until(
      () => lost.streams.every(({ closed }: { closed: boolean }) => closed),
      () => "the streams to be cut",
    );
    await world.log().event("service_ended", { service: lost.shell });
    expect((await proxy.ask("runs", lost.byToken)).json.error.message).toContain("was revoked");
    expect((await proxy.ask("stream", lost.byCookie)).status).toBe(401);
    expect((await proxy.server.ask("runs", lost.byToken)).status).toBe(401);
    expect((await proxy.ask("/api/v1/pair", { body: { code } })).status).toBe(401);
    expect(kept.streams.map(({ closed }: { closed: boolean }) => closed)).toEqual([false, false, false]);
    expect((await proxy.ask("shells?run=1a", kept.byToken)).json).toMatchObject([{ id: kept.shell }]);
    expect((await world.vibe("devices", "--json")).json).toMatchObject([{ name: "Kept" }]);
  });

  test("only a remembered device outlasts its server", async () => {
    const world = createWorld();
    const proxy = await serveBehindProxy(world);
    const [remembered, passing] = [await pairDevice(world, proxy, { remember: true }), await pairDevice(world, proxy)];
    expect((await proxy.ask("runs", passing.byToken)).status).toBe(200);

    await proxy.server.command.stop("SIGKILL");
    await proxy.serveAgain();

    expect((await proxy.ask("runs", remembered.byToken)).status).toBe(200);
    expect((await proxy.ask("runs", passing.byToken)).status).toBe(401);
    expect(readdirSync(world.data.file("devices"))).toEqual([`${remembered.device.id}.json`]);
  });
});

test("serve and pair draw the public link as a QR code, though an older server has the project too", async () => {
  const world = createWorld();
  await serve(world);
  await expect(world.user.call("pairDevice", {})).rejects.toMatchObject({ remedy: { action: "serve_publicly" } });
  const served = world.start("serve", "--port", "0", "--public-url", "https://box.example/");
  await served.printed("Ctrl-C");

  for (const { stdout } of [served, await world.vibe("pair")]) {
    const [link] = /https:\/\/box\.example\/\?project=\w+#pair=\S+/.exec(stdout)!;
    expect(scanText(stdout)).toBe(link);
  }
});

test("bad input is refused with what to do, and spends no code", async () => {
  const world = createWorld();
  const server = await serve(world, { flags: ["--public-url", "https://box.example"] });
  for (const name of ["", "two\nlines", "x".repeat(61)]) {
    const { json } = await server.ask("/api/v1/pair", { body: { code: server.code, name } });
    expect(json.error.message).toContain("one line of 1 to 60 characters");
  }
  const { device } = (await server.pair(server.code)).json;

  const outcomeOf = async (...args: string[]) => {
    const { exitCode, stderr } = await world.vibe(...args);
    return `${exitCode} ${stderr}`;
  };
  expect(await outcomeOf("serve", "--public-url", "http://box.example")).toMatch(/^2 .*must begin with https:/);
  expect(await outcomeOf("devices", "revoke", "../config")).toMatch(/^2 .*Name a device by its id/);
  expect(await outcomeOf("devices", "revoke", "00000000")).toMatch(/^1 .*No device.*vibe devices/);
  world.env.VIBE_RUN = "1a";
  expect(await outcomeOf("devices", "revoke", device.id)).toMatch(/^1 .*An agent can't revoke a device/);
});
