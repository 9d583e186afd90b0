import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { BUILT_CLI } from "../support/paths.ts";
import { until } from "../support/until.ts";
import { holderOf } from "../../engine/store/claim.ts";
import { Store } from "../../engine/store/layout.ts";
import { createWorld } from "../support/world.ts";
import { openEditor, openThread, wordsIn } from "./editor.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const WRITE = { write: "{run}.txt", text: "done\n" };

const diffsIn = (updates) => updates.flatMap(({ content }) => content ?? []).filter(({ type }) => type === "diff");

test("a prompt is built and checked, lands only on /merge, and the next begins a new run", async () => {
  const world = createWorld({
    files: { "src/a.txt": "one\ntwo\n", "gone.txt": "old\n" },
    config: { checks: ["echo fine"] },
    user: { gates: [] },
    script: {
      commands: [
        { name: "compact", description: "Shorten" },
        { name: "merge", description: "The agent's own" },
      ],
      turns: [
        [
          { think: "Hmm." },
          { plan: [{ content: "Edit it", status: "in_progress" }] },
          { write: "src/a.txt", text: "one\n{run}\n" },
          { run: "rm -f gone.txt", ask: true },
          { say: "Edited." },
        ],
      ],
    },
  });
  const editor = await openThread(world);
  expect(editor.greeting).toMatchObject({ protocolVersion: 1, authMethods: [{ id: "sign-in" }] });

  const turn = await editor.say([
    { type: "text", text: "Change" },
    { type: "resource_link", name: "a.txt", uri: pathToFileURL(world.project.file("src/a.txt")).href },
    { type: "resource", resource: { uri: pathToFileURL(world.project.file("README.md")).href, text: "Unsaved" } },
    { type: "image", mimeType: "image/png", data: PIXEL },
  ]);

  expect(turn.stopReason).toBe("end_turn");
  expect(world.agent.prompts[0]).toContain("Change src/a.txt README.md");
  expect(world.agent.prompts[0]).toContain("Unsaved");
  expect(world.log().state.images).toHaveLength(1);
  expect(wordsIn(turn.updates, "agent_thought_chunk")).toBe("Hmm.");
  expect(wordsIn(turn.updates, "user_message_chunk")).toBe("");
  expect(editor.last("plan").entries).toEqual([{ content: "Edit it", status: "in_progress", priority: "medium" }]);
  expect(turn.updates).toContainEqual(
    expect.objectContaining({ title: "Check: echo fine", kind: "execute", status: "completed" }),
  );
  expect(diffsIn(turn.updates)).toEqual([
    { type: "diff", path: world.worktree().file("gone.txt"), oldText: "old\n", newText: "" },
    { type: "diff", path: world.worktree().file("src/a.txt"), oldText: "one\ntwo\n", newText: "one\n1a\n" },
  ]);
  expect(turn.text).toMatch(/Edited\.[^]*Ready to merge[^]*`\/merge` to merge it/);
  // The client has approved all that it was asked, and the config has no gate.
  expect(editor.requests.map(({ toolCall }) => toolCall.title)).toEqual(["rm -f gone.txt"]);
  expect(world.landings()).toEqual([]);
  const commands = editor.last("available_commands_update").availableCommands;
  expect(commands.filter(({ name }) => ["merge", "compact"].includes(name))).toEqual([
    { name: "merge", description: "Merge it" },
    { name: "compact", description: "Shorten" },
  ]);

  expect(diffsIn((await editor.say("/diff")).updates)).toHaveLength(2);
  await expect(editor.say("/merge once the typo is fixed")).rejects.toThrow("takes no words");
  expect((await editor.say("/merge")).text).toContain("Landed on main");
  expect(world.project.read("src/a.txt")).toBe("one\n1a\n");
  expect(world.log().all("approval_resolved", { kind: "merge" })).toMatchObject([{ by: "editor" }]);
  await expect(editor.say("/merge")).rejects.toThrow("/merge doesn't apply to 1a now (Merged)");

  await editor.say("Once more");
  expect(world.log("2a").state.settings).toMatchObject({ from: "1a", editor_session: editor.sessionId });
  const listed = await editor.agent.request("session/list", { cwd: world.project.path });
  expect(listed.sessions).toMatchObject([{ sessionId: editor.sessionId, title: "2a Once more" }]);

  const later = await openEditor(world);
  await later.reopen("session/load", editor.sessionId);
  expect(wordsIn(later.updates, "user_message_chunk")).toMatch(/^Change src[^]*Once more$/);
  expect(later.updates).toContainEqual(expect.objectContaining({ content: expect.objectContaining({ data: PIXEL }) }));
  expect(wordsIn(later.updates)).toMatch(/Landed on main[^]*2a · Ready to merge/);
  await later.say("/discard");
  expect(world.log("2a").state.outcome).toBe("discarded");
});

test("/merge merges only what was shown", async () => {
  const world = createWorld({ script: { turns: [[WRITE], [{ write: "later.txt", text: "unseen\n" }]] } });
  const editor = await openThread(world);
  await editor.say("Write");

  await world.user.send("And another");
  await editor.shows("Send `/status`");
  expect(wordsIn(editor.updates, "user_message_chunk")).toBe("And another");
  await Promise.all([1, 2].map(() => expect(editor.say("/merge")).rejects.toThrow("Nothing was done")));
  expect(wordsIn(editor.updates)).toContain("`later.txt` added");

  // A session that is resumed has no replay.
  const resumed = await openEditor(world);
  await resumed.reopen("session/resume", editor.sessionId);
  expect(wordsIn(resumed.updates)).toBe("");
  await expect(resumed.say("/merge")).rejects.toThrow("Nothing was done");
  world.worktree().write({ "by-hand.txt": "mine\n" });
  await expect(resumed.say("/merge")).rejects.toThrow("Nothing was done");
  expect(wordsIn(resumed.updates)).toContain("`by-hand.txt` added");
  expect(world.landings()).toEqual([]);

  // The edit is checked, and comes to the gate itself.
  expect((await resumed.say("/merge")).text).toContain("Ready to merge");
  await resumed.say("/merge");
  expect(world.project.read("by-hand.txt")).toBe("mine\n");
});

test("killing the editor with all its processes stops nothing, and loading picks the working run up", async () => {
  const turns = [[{ say: "Before." }, { wait: "go" }, { run: "echo after", ask: true }, WRITE]];
  const world = createWorld({ script: { turns } });
  const editor = await openThread(world);
  const lost = editor.say("Work").catch(() => "lost");
  await editor.shows("Before.");
  const children = async () => (await world.spawn("pgrep", ["-P", String(editor.pid)]).ended).stdout;
  await expect.poll(children, { timeout: 20_000 }).toBe("");
  process.kill(-editor.pid, "SIGKILL");
  expect(await lost).toBe("lost");

  const later = await openEditor(world);
  await later.reopen("session/load", editor.sessionId);
  expect(wordsIn(later.updates)).toContain("Before.");
  world.agent.signal("go");
  await later.shows("Ready to merge");
  expect(later.requests).toHaveLength(1);
  await later.say("/status");
  await later.say("/merge");

  expect(world.landings()).toHaveLength(1);
  expect(world.log().types).not.toContain("interrupted");
});

test("a prompt steers a turn, cancel stops it, and closing the session or the pipe doesn't", async () => {
  const turns = [[{ wait: "never" }], [{ wait: "go" }, WRITE]];
  const world = createWorld({ script: { steering: "injected", turns } });
  const editor = await openThread(world);
  const { sessionId } = editor;
  const first = editor.say("Work");
  await world.agent.reached("never");
  await expect(editor.say("/merge")).rejects.toThrow("doesn't apply");
  const second = editor.say("Use tabs");
  await world.log().event("message_steered");

  await editor.agent.notify("session/cancel", { sessionId });

  expect([(await first).stopReason, (await second).stopReason]).toEqual(["cancelled", "cancelled"]);
  expect((await first).text).toContain("Stopped by you");
  expect(world.log().state).toMatchObject({ status: "paused", reason_code: "stopped" });

  const third = editor.say("Go on");
  await world.agent.reached("go");
  await editor.agent.request("session/close", { sessionId });
  expect((await third).stopReason).toBe("cancelled");
  await expect(editor.say("Hello")).rejects.toMatchObject({ code: -32002 });
  expect(await editor.quit()).toBe(0);
  world.agent.signal("go");
  await world.log().gate();
});

test("a request that is answered elsewhere is withdrawn, and one that is dismissed waits for a command", async () => {
  const turns = [["one", "two", "three"].map((name) => ({ run: `touch ${name}`, ask: true }))];
  const world = createWorld({ script: { turns } });
  const editor = await openThread(world, {
    async onPermission({ toolCall }, withdrawn) {
      if (toolCall.title === "touch two") return "reject";
      if (toolCall.title === "touch one")
        await until(
          () => withdrawn.aborted,
          () => "its withdrawal",
        );
      return undefined;
    },
  });
  const turn = editor.say("Work");
  await expect.poll(() => editor.requests, { timeout: 30_000 }).toHaveLength(1);
  const { approval } = await world.log().permission();
  await (await world.host()).call("approve", { run: "1a", approval });

  expect((await turn).text).toMatch(/touch three[^]*`\/approve` to allow it/);
  expect((await editor.say("/approve")).text).toMatch(/`one` added[^]*`three` added/);
  expect(world.log().state.changes.files).toBe(2);
  expect(editor.withdrawn()).toHaveLength(1);
});

test("a question is a form where the editor has those, and otherwise a message", async () => {
  const properties = { db: { type: "string", title: "Database", enum: ["SQLite", "Postgres"] } };
  const params = { mode: "form", message: "Which?", requestedSchema: { type: "object", properties } };
  const world = createWorld({ script: { turns: [[{ request: "elicitation/create", params }, WRITE]] } });
  const withForms = await openThread(world, {
    capabilities: { elicitation: { form: {} } },
    onForm: () => ({ action: "accept", content: { db: "Postgres" } }),
  });
  await withForms.say("Work");

  const without = await openThread(world);
  expect((await without.say("Work")).text).toContain("1. SQLite\n2. Postgres");
  await expect(without.say("Oracle")).rejects.toThrow("takes one of: SQLite");
  expect((await without.say("1")).text).toContain("Ready to merge");
  expect(world.agent.received("result").map(({ content }) => content.db)).toEqual(["Postgres", "SQLite"]);
});

test("options choose how a run is done, and commands pass a plan, a failing check and a rewind", async () => {
  const world = createWorld({ config: { checks: ["false"] } });
  const other = world.addAgent("other", { models: ["small", "large"], turns: [[{ say: "The plan." }], [WRITE]] });
  const editor = await openThread(world);
  await expect(editor.set("workflow", "fast")).rejects.toThrow("takes one of: quick, plan, full, ask");
  for (const [id, value] of Object.entries({ agent: "other", model: "large", workflow: "plan" }))
    await editor.set(id, value);

  expect((await editor.say("Work")).text).toMatch(/Plan ready to read\*\*\n\nThe plan\.[^]*`\/approve`/);
  expect(world.log().state.settings).toMatchObject({ agent: "other", model: "large", workflow: "plan" });
  const model = editor.last("config_option_update").configOptions.find(({ id }) => id === "model");
  expect(model.options.map(({ value }) => value)).toEqual(["(default)", "small", "large"]);
  await expect(editor.set("workflow", "quick")).rejects.toThrow("Run 1a keeps its workflow");
  await editor.set("permissions", "all");
  expect(world.log().state.settings.permissions).toBe("all");

  expect((await editor.say("/approve")).text).toMatch(/Checks still fail[^]*`\/despite-checks`/);
  await expect(editor.say("/merge")).rejects.toThrow("doesn't apply");
  await editor.say("/set-checks true");
  expect((await editor.say("/resume")).text).toContain("Ready to merge");
  expect((await editor.say("/rewind")).text).toContain("`/rewind 0`");
  await editor.say("/rewind 0");
  expect(world.log().state).toMatchObject({ reason_code: "rewound", changes: { files: 0 } });
  expect(other.prompts.join()).not.toContain("/merge");
});

test("the editor's MCP servers reach the agent, and their secrets reach no file of Vibe's", async () => {
  const secret = "dummy-token-of-the-editor";
  const world = createWorld({ script: { turns: [[{ say: `I saw ${secret}.` }, WRITE]] } });
  const server = { name: "tracker", command: "/bin/cat", args: [], env: [{ name: "API_TOKEN", value: secret }] };
  const editor = await openEditor(world);
  await editor.begin({ mcpServers: [server] });

  expect((await editor.say("Work")).text).toContain("I saw [hidden].");

  expect(world.agent.received("session/new")[0].mcpServers).toMatchObject([{ name: "vibe" }, server]);
  const search = await world.spawn("grep", ["-rl", secret, world.project.path, world.data.path, world.home.path]).ended;
  expect(search).toMatchObject({ exitCode: 1, stdout: "" });
});

test("an agent that isn't signed in gives ACP's error, and the prompt that is sent again isn't doubled", async () => {
  const refusal = { error: { code: -32000, message: "Authentication required" } };
  const world = createWorld();
  const entry = { terminal: { command: "touch" }, sign_in: { args: ["signed-in"] } };
  world.addAgent("keyed", { turns: [[refusal], [WRITE]] }, entry);
  const editor = await openThread(world, { capabilities: { auth: { terminal: true } } });
  const [method] = editor.greeting.authMethods!;
  await editor.set("agent", "keyed");

  await expect(editor.say("Work")).rejects.toMatchObject({ code: -32000 });
  expect(await world.vibe("acp", ...method.args)).toMatchObject({ exitCode: 0 });
  expect(world.project.read("signed-in")).toBe("");

  expect((await editor.say("Work")).text).toContain("Ready to merge");
  expect(world.log().all("message_queued")).toEqual([]);
});

test("what it can't do is refused in words, and it doesn't serve an agent", async () => {
  const world = createWorld();
  const editor = await openEditor(world);
  await expect(editor.begin({ cwd: "project" })).rejects.toThrow("absolute path");
  await expect(editor.begin({ cwd: world.home.path })).rejects.toMatchObject({ data: { code: "not_a_repository" } });
  const remote = { type: "http" as const, name: "far", url: "http://127.0.0.1:1", headers: [] };
  await expect(editor.begin({ mcpServers: [remote] })).rejects.toThrow('Leave "far" out');
  await expect(editor.reopen("session/load", "nothing")).rejects.toMatchObject({ code: -32002 });
  expect(await editor.agent.request("session/list", {})).toEqual({ sessions: [] });
  await editor.begin();
  await expect(editor.say("/merge")).rejects.toThrow("Write a task first");
  await expect(editor.say(" ")).rejects.toThrow("The prompt is empty");

  const inside = await world.spawn(process.execPath, [BUILT_CLI, "acp"], { env: { VIBE_RUN: "1a" } }).ended;
  expect(inside).toMatchObject({ exitCode: 1, stdout: "", stderr: expect.stringContaining("VIBE_RUN is set") });
});

test("a message that was sent reaches the run, however soon the editor closes", async () => {
  const world = createWorld({ script: { steering: "injected", turns: [[{ wait: "go" }, WRITE]] } });
  const editor = await openThread(world);
  for (const words of ["Work", "Use tabs"]) void editor.say(words).catch(() => {});
  await editor.agent.request("session/list", { cwd: world.project.path });

  expect(await editor.quit()).toBe(0);

  expect(world.log().all("message_queued")).toMatchObject([{ text: "Use tabs" }]);
  world.agent.signal("go");
  await world.log().gate();
});

test("a session that two editors have still has one run at a time", async () => {
  const world = createWorld();
  const [first, second] = [await openThread(world), await openEditor(world)];
  await first.say("One");
  await second.reopen("session/resume", first.sessionId);
  await first.say("/discard");
  await first.say("Two");

  const { text, updates } = await second.say("And more");

  expect(wordsIn(updates, "user_message_chunk")).toBe("Two");
  expect(text).toContain("2a · Ready to merge");
  expect(world.log("2a").all("message_queued")).toMatchObject([{ text: "And more" }]);
});

test("a turn ends at the gate if the background process dies while it tries the new tests", async () => {
  const world = createWorld({
    config: { checks: ["test -f 1a.txt || sleep 600"], tests: ["*.test.js"] },
    script: { turns: [[WRITE, { write: "a.test.js", text: "new\n" }]] },
  });
  const editor = await openThread(world);
  const turn = editor.say("Work");
  await world.log().event("trial_started");

  process.kill(holderOf(new Store(world.project.path).locate("1a").claims)!.pid, "SIGKILL");

  expect((await turn).text).toContain("1a · Ready to merge");
  expect(world.log().state.evidence).toMatchObject({ tried: false });
});
