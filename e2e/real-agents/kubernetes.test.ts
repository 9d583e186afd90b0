import { once } from "node:events";
import { connect, createServer, type AddressInfo } from "node:net";
import { pipeline } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { ModelServer } from "../support/model/server.ts";
import { commandLines as commandLinesByPid } from "../support/processes.ts";
import { cachedProgram, REAL_AGENTS, whyNoRealAgent } from "../support/real-agents.ts";
import { clusterRunner, IMAGE, podSeeing } from "../support/runners/cluster.ts";
import { worldOn } from "../support/runners/index.ts";
import { suite } from "../support/suite.ts";

const { claude } = REAL_AGENTS;
/** No other test's command line has it. */
const KEY = "dummy-key-for-a-pod";
/** A pod's network has only loopback, so a second container leads a port of it to the model's socket. */
const RELAY = `net.createServer((near) => stream.pipeline(near, net.connect(process.argv[1]), near, () => {}))
  .listen(8080, "127.0.0.1"); process.on("SIGTERM", process.exit)`;

suite("the real Claude Code in a pod", clusterRunner.whyNot ?? whyNoRealAgent("claude"), () => {
  test("lands a change through a profile, whose key is in no spec, command line or log", async () => {
    const { world, runner } = await worldOn(clusterRunner, { user: { agent: "claude", profile: "test" } });
    const shared = world.folder("shared");
    shared.write({ "claude-agent-acp": `#!/bin/sh\nexec node '${cachedProgram("claude")}' "$@"\n` });
    const socket = createServer().listen(0, "127.0.0.1");
    await once(socket, "listening");
    const { port } = socket.address() as AddressInfo;
    const model = new ModelServer(socket);
    const bridge = createServer((near) => pipeline(near, connect(port, "127.0.0.1"), near, () => {}));
    bridge.listen({ path: shared.file("model.sock"), writableAll: true });
    onTestFinished(() => {
      bridge.close();
      model.close();
    });

    const packages = cachedProgram("claude")!.replace(/(?<=node_modules).*/, "");
    const variables = { ...claude.env, PATH: `${shared.path}:/usr/local/bin:/usr/bin:/bin` };
    const env = Object.entries(variables).map(([name, value]) => ({ name, value }));
    const { volumes, containers } = podSeeing([shared.path, packages], { env });
    const command = ["node", "--eval", RELAY, shared.file("model.sock")];
    const relay = { ...containers[0], name: "relay", image: IMAGE, command };
    const securityContext = { runAsUser: 1000, runAsGroup: 1000 };
    runner.configure({ pod: { volumes, containers: [...containers, relay], securityContext } });
    world.env.TEST_KEY = KEY;
    const key = { source: "env", name: "TEST_KEY" };
    world.data.write({
      "profiles.json": { profiles: [{ name: "test", base_url: "http://127.0.0.1:8080", model: claude.model, key }] },
    });
    model.follow([
      { tool: claude.shell("node -p 6006 > answer.txt; hostname > pod.txt") },
      { text: `It took ${KEY}.` },
    ]);

    const owner = world.start("run", "Add the answer", "--check", "grep 6006 answer.txt", "--no-wait");
    await world.log().permission();

    const [pod] = await runner.pods();
    const commandLines = [...commandLinesByPid().values()];
    expect(commandLines).toContainEqual(expect.stringContaining(cachedProgram("claude")!));
    expect(commandLines.filter((line) => line.includes(KEY))).toEqual([]);
    expect(JSON.stringify(pod)).not.toContain(KEY);
    await world.vibe("approve", "1a");
    await owner.ended;
    expect((await world.vibe("approve", "1a")).exitCode).toBe(0);

    expect(world.log().state).toMatchObject({ outcome: "merged", agent: "claude" });
    expect(world.project.read("answer.txt")).toBe("6006\n");
    expect(world.project.read("pod.txt")).toBe(`${pod!.metadata!.name}\n`);
    expect([...model.keys]).toEqual([KEY]);
    expect(world.log().text).toContain("It took [hidden].");
    const search = await world.spawn("grep", ["-rlf", "-", world.root.path], { input: KEY }).ended;
    expect(search).toMatchObject({ stdout: "", exitCode: 1 });
    await expect.poll(runner.places).toEqual([]);
  });
});
