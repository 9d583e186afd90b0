import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../engine/contract/limits.ts";
import { createWorld, type World } from "../support/world.ts";

async function worldAtGate(): Promise<World> {
  const world = createWorld();
  await world.user.run({ prompt: "Write a file" });
  return world;
}

function replaceLine(world: World, index: number, text: string): void {
  const file = world.log().file("events.jsonl");
  writeFileSync(file, readFileSync(file, "utf8").split("\n").with(index, text).join("\n"));
  rmSync(world.log().file("run.json"));
}

describe("run.json", () => {
  test("is the fold of the log, with the pending approval, and is what --json prints", async () => {
    const world = await worldAtGate();

    const stored = JSON.parse(readFileSync(world.log().file("run.json"), "utf8"));

    expect(stored).toMatchObject(JSON.parse(JSON.stringify(world.log().state)));
    expect(stored.approvals).toMatchObject([{ kind: "merge" }]);
    expect((await world.vibe("show", "1a", "--json")).json).toEqual(stored);
  });

  test.for(["missing", "damaged", "behind"])("is rebuilt when it is %s", async (fault) => {
    const world = createWorld();
    await world.user.draft({ prompt: "Write a file" });
    const file = world.log().file("run.json");
    const early = readFileSync(file, "utf8");
    await world.user.start();
    const current = JSON.parse(readFileSync(file, "utf8"));

    if (fault === "missing") rmSync(file);
    else writeFileSync(file, fault === "behind" ? early : early.slice(0, 100));

    expect(await world.user.show()).toEqual(current);
    expect(JSON.parse(readFileSync(file, "utf8"))).toEqual(current);
  });
});

describe("in the log", () => {
  test("a torn last line is never shown, and is cut before the next event", async () => {
    const world = await worldAtGate();
    const before = world.log().envelopes;
    appendFileSync(world.log().file("events.jsonl"), `{"schema":1,"seq":${before.length + 1},"at":"20`);

    expect(await world.user.call("events", { run: "1a" })).toEqual(before);
    expect(await world.user.approve()).toMatchObject({ status: "done" });

    const after = world.log().envelopes;
    expect(after.map(({ seq }) => seq)).toEqual(after.map((_, index) => index + 1));
  });

  test("a damaged line is named, leaves no gap, and the run can still land", async () => {
    const world = await worldAtGate();
    const { types } = world.log();
    replaceLine(world, types.indexOf("agent_text"), "\0\0\0 not JSON");

    expect((await world.vibe("list")).stderr).toContain("events.jsonl");
    const envelopes = await world.user.call("events", { run: "1a" });
    expect(envelopes.map(({ event }) => event.type)).toEqual(types.with(types.indexOf("agent_text"), "unreadable"));
    expect((await world.vibe("approve", "1a")).exitCode).toBe(0);
    expect(world.project.read("1a.txt")).toBe("done\n");
  });

  test("a damaged first line hurts only its own run", async () => {
    const world = await worldAtGate();
    replaceLine(world, 0, "not JSON");

    expect(await world.user.run({ prompt: "Another", gates: [] })).toMatchObject({ status: "done" });
    const listed = await world.vibe("list", "--json");
    expect(listed.json).toMatchObject([{ id: "2a" }]);
    expect(listed.stderr).toContain(world.log().file("events.jsonl"));
    await expect(world.user.show()).rejects.toMatchObject({ code: "damaged" });
  });

  test("an event from a newer Vibe is passed on, and otherwise skipped", async () => {
    const world = await worldAtGate();
    const last = world.log().envelopes.at(-1)!;
    const newer = { ...last, seq: last.seq + 1, event: { type: "invented_later", run: "1a" } };
    appendFileSync(world.log().file("events.jsonl"), `${JSON.stringify(newer)}\n`);

    expect((await world.user.call("events", { run: "1a" })).at(-1)).toEqual(newer);
    expect(await world.user.approve()).toMatchObject({ status: "done" });
    expect(world.log().state.warning).toBeNull();
  });

  test("long values are cut to previews, their wholes are kept, and the agent gets all of them", async () => {
    const long = (word: string) => `${word} 🙂\n`.repeat(20_000).trim();
    const world = createWorld({
      script: {
        turns: [[{ say: long("speech") }, { tool: "Look", input: { query: long("input") }, output: long("output") }]],
      },
    });
    const log = world.log();
    const host = await world.host();
    const whole = async (file?: string) =>
      Buffer.from((await host.call("attachment", { run: "1a", file: file! })).base64, "base64").toString();

    await host.call("create", { prompt: long("prompt") });
    await log.status("paused");
    await host.call("send", { run: "1a", text: long("follow-up") });
    await log.event("paused", {}, 2);

    const lines = readFileSync(log.file("events.jsonl"), "utf8").split("\n");
    expect(Math.max(...lines.map((line) => Buffer.byteLength(line)))).toBeLessThanOrEqual(LIMITS.eventBytes);
    expect(await whole(log.state.prompt_file)).toBe(long("prompt"));
    expect(JSON.parse(await whole((await log.event("tool_called")).input_file))).toEqual({ query: long("input") });
    expect(world.project.read((await log.event("tool_returned")).output_file)).toBe(long("output"));
    expect(log.text.startsWith(long("speech"))).toBe(true);
    expect(world.agent.prompts[0]).toContain(long("prompt"));
    expect(world.agent.prompts[1]).toContain(long("follow-up"));
  });
});

test("an image is kept with the run, and reaches the agent", async () => {
  const world = createWorld();
  const host = await world.host();
  const base64 = Buffer.from("the bytes of a picture").toString("base64");

  const { images } = await host.call("create", { prompt: "Match this", images: [{ mime: "image/png", base64 }] });
  await world.log().gate();

  expect(await host.call("attachment", { run: "1a", file: images[0]!.file })).toEqual({ base64 });
  const [{ prompt }] = world.agent.received("session/prompt");
  expect(prompt).toContainEqual({ type: "image", mimeType: "image/png", data: base64 });
});

test("a run goes on after its tool output is pruned", async () => {
  const world = createWorld({ config: { checks: ["true"] } });
  await world.user.run({ prompt: "Write a file" });
  rmSync(world.project.file(".vibe/tool-output"), { recursive: true });
  world.project.commit({ "newer.txt": "newer" });

  expect(await world.user.approve()).toMatchObject({ status: "done" });
});
