import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import type { Step } from "../support/scripted-agent.ts";
import { userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

const IMAGE = { type: "image", mimeType: "image/png", data: Buffer.from("picture").toString("base64") };

const call = (toolCallId: string, more: object): Step => ({
  update: { sessionUpdate: "tool_call", toolCallId, title: toolCallId, status: "in_progress", ...more },
});
const update = (toolCallId: string, more: object): Step => ({
  update: { sessionUpdate: "tool_call_update", toolCallId, ...more },
});

test("a subagent's calls and words name the call that began it", async () => {
  const _meta = { parentToolCallId: "explore" };
  const words: Step = {
    update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text: "Found." }, _meta },
  };
  const world = createWorld({
    script: { turns: [[call("explore", {}), call("read", { _meta, status: "completed" }), words, { think: "Good." }]] },
  });

  await world.user.run();

  const [parent, child] = world.log().all("tool_called");
  expect([parent.parent, child.parent]).toEqual([undefined, parent.call]);
  expect(
    world
      .log()
      .all("agent_thought")
      .map((thought) => thought.parent),
  ).toEqual([parent.call, undefined]);
});

test("a command's output can be read while it runs, and its exit code is kept", async () => {
  const put = (data: string): Step => update("test", { _meta: { terminal_output_delta: { data } } });
  const end = update("test", { status: "failed", _meta: { terminal_exit: { exit_code: 3 } } });
  const world = createWorld({
    script: {
      turns: [[call("test", { kind: "execute" }), put("one\n"), { wait: "one" }, put("two\n"), { wait: "two" }, end]],
    },
  });
  const user = await userOf(world);
  const run = await user.call("create", { prompt: "Test" });
  const { call: id } = await world.log().event("tool_called");
  const soFar = async () => (await user.call("output", { run: "1a", call: id, tail: true })).text;

  await expect.poll(soFar).toBe("one\n");
  world.agent.signal("one");
  await expect.poll(soFar).toBe("one\ntwo\n");
  world.agent.signal("two");
  await user.rested(run);

  expect(world.log().all("tool_returned")).toMatchObject([{ exit_code: 3, preview: "one\ntwo\n" }]);
});

test("images from a tool and from the agent are kept, and one that can't be shown is named", async () => {
  const shot = call("shot", { status: "completed", content: [{ type: "content", content: IMAGE }] });
  const said = (content: object): Step => ({ update: { sessionUpdate: "agent_message_chunk", content } });
  const world = createWorld({
    script: { turns: [[shot, said(IMAGE), said({ ...IMAGE, mimeType: "image/svg+xml" })]] },
  });

  await world.user.run();

  const [{ image }] = world.log().all("agent_image");
  expect(world.log().all("tool_returned")).toMatchObject([{ images: [image] }]);
  expect(await world.user.call("attachment", { run: "1a", file: image.file })).toEqual({ base64: IMAGE.data });
  expect(world.log().all("notice")).toMatchObject([{ message: expect.stringContaining("is not shown") }]);
});

test("a mentioned file goes as a link, if it is one of the agent's", async () => {
  const world = createWorld({ files: { "src/a.ts": "a", "b.ts": "b" } });

  const run = await world.user.run({
    prompt: "See @src/a.ts:3, (@b.ts) and @src/a.ts. Thanks @sam, not @/etc/passwd or @../x",
  });

  const links = world.agent
    .received("session/prompt")[0]
    .prompt.filter(({ type }: { type: string }) => type === "resource_link");
  expect(links).toEqual(
    ["src/a.ts", "b.ts"].map((name) => ({
      type: "resource_link",
      name,
      uri: pathToFileURL(`${run.worktree}/${name}`).href,
    })),
  );
});
