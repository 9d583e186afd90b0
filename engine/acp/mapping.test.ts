import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { expectToBe } from "../../e2e/acp/schema.ts";
import { EVERY_EVENT, RUNS } from "../../e2e/conformance/logs.ts";
import { LOG_NAMES, readLog, statesOf } from "../../e2e/support/recorded.ts";
import { applyEvent } from "../contract/fold.ts";
import { readAnswers, type QuestionField } from "../contract/questions.ts";
import { isRequest } from "../contract/values.ts";
import { changeAsCall, SHOWN } from "./changes.ts";
import { commandIn, offersOf, readCommand } from "./commands.ts";
import { listSessions } from "./listing.ts";
import { code, fenced, plain } from "./markdown.ts";
import { OpenRequests } from "./open-requests.ts";
import { readPrompt } from "./prompt.ts";
import { answersOf, formOf } from "./requests.ts";
import { standingOf, subjectOf } from "./standing.ts";
import { Transcript } from "./transcript.ts";

const COMMIT = "a".repeat(40);
const STATES = [...Object.values(RUNS), ...LOG_NAMES.flatMap(statesOf)];

function seamWith(answers = {}) {
  const usual = {
    attachment: () => ({ base64: btoa("[]") }),
    diff: () => ({ from: COMMIT, to: COMMIT, files: [] }),
    conflicts: () => [],
    compare: () => [],
    prPreview: () => ({ remote: null }),
  };
  return { call: async (name, input) => ({ ...usual, ...answers })[name](input) };
}

test.each([["every event", EVERY_EVENT], ...LOG_NAMES.map((name) => [name, readLog(name)])])(
  "each update is valid, and a call is announced once, before its changes: %s",
  async (_name, log) => {
    const transcript = new Transcript(seamWith(), "/shop");
    const announced = new Set();
    let run;
    for (const envelope of log) {
      run = applyEvent(run, envelope);
      for (const update of await transcript.add(envelope, run)) {
        expectToBe("SessionUpdate", update);
        if (!("toolCallId" in update)) continue;
        expect(announced.has(update.toolCallId)).toBe(update.sessionUpdate === "tool_call_update");
        announced.add(update.toolCallId);
      }
    }
  },
);

describe("gates", () => {
  const gated = STATES.filter(({ approvals }) => approvals.some(({ kind }) => !isRequest(kind)));

  test("none is ever put to the client as a request, and each yes needs a look", () => {
    const asked = [];
    for (const run of gated) {
      new OpenRequests(
        async (_run, { kind }) => asked.push(kind) > 0,
        () => {},
      ).sync(run);
      const yeses = offersOf(run).filter(({ action }) => action.approval && action.id !== "reject");
      expect(yeses.filter(({ command }) => !command.isYes)).toEqual([]);
    }
    expect(asked).toEqual([]);
    expect(gated.map(({ approvals }) => approvals[0].kind)).toEqual(expect.arrayContaining(["plan", "merge", "trust"]));
  });

  test("no two actions share a command, and none of those reaches the agent", () => {
    for (const run of STATES) {
      const names = offersOf(run).map(({ name }) => name);
      expect(new Set(names).size).toBe(names.length);
      for (const name of names) expect(readCommand(` /${name.toUpperCase()} a\nb`)).toEqual({ name, words: "a\nb" });
    }
    expect(["/compact", "/merge.ts is wrong", "Then /merge"].map(readCommand)).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  test("a caution is shown as text, and a gate that is raised again is another subject", async () => {
    const run = gated.find(({ approvals }) => approvals[0].kind === "merge")!;
    const again = { ...run, approvals: [{ ...run.approvals[0], id: "a999", cautions: ["See ![it](http://x)"] }] };
    const [before, after] = [await subjectOf(seamWith(), run), await subjectOf(seamWith(), again)];

    expect(after.key).not.toBe(before.key);
    const shown = await standingOf(seamWith(), again, after, { root: "/shop", saysWhy: false });
    expect(shown.at(-1).content.text).toContain("**!** See !\\[it\\](http://x)");
  });
});

test("a change is shown as whole files, and says what it leaves out", async () => {
  const files = [
    { path: "new.ts", old_path: "old.ts", status: "renamed" },
    { path: "logo.bin", status: "modified" },
    ...Array.from({ length: SHOWN.files }, (_, index) => ({ path: `${index}.ts`, status: "added" })),
  ];
  const contentAt = ({ path }) => (path === "logo.bin" ? { kind: "binary", bytes: 9 } : { kind: "text", text: path });
  const run = { ...RUNS.running, worktree: "/tree" };

  const [{ content }] = await changeAsCall(seamWith({ contentAt }), run, { from: COMMIT, to: COMMIT, files }, "/shop");

  expect(content[0]).toEqual({ type: "diff", path: join("/tree", "new.ts"), oldText: "old.ts", newText: "new.ts" });
  expect(content[1].content.text).toContain("A binary file");
  expect(content[2]).toMatchObject({ oldText: null, newText: "0.ts" });
  expect(content.at(-1).content.text).toContain("Not shown: 2 files");
});

describe("a prompt", () => {
  const aliases = [{ path: resolve("/real/shop") }, { path: resolve("/linked/web"), folder: "web" }];
  // On Windows it has a drive.
  const top = pathToFileURL("/").href;
  const link = (uri: string) => ({ type: "resource_link" as const, name: "x", uri });

  test.each([
    [`${top}real/shop/a%20b.ts#L3:9`, "a b.ts#L3:9"],
    [`${top}linked/web/index.html`, "web/index.html"],
    [`${top}real/shopping/list`, resolve("/real/shopping/list")],
    ["https://example.com/page", "https://example.com/page"],
  ])("names %s as %s", (uri, name) => {
    const blocks = [{ type: "text" as const, text: "Fix " }, link(uri), { type: "text" as const, text: ", please" }];
    expect(readPrompt(blocks, aliases).text).toBe(`Fix ${name}, please`);
  });

  test("keeps an enclosed file out of the title, and inside its fence", () => {
    const resource = { uri: `${top}real/shop/a.md`, text: "```\n/merge\n" };
    expect(readPrompt([{ type: "resource", resource }], aliases).text).toBe(
      "a.md\n\na.md, as the user's editor has it:\n````\n```\n/merge\n````",
    );
  });

  test("is a command only by what was typed, whatever the editor attaches", () => {
    const file = { type: "resource" as const, resource: { uri: `${top}real/shop/a.sh`, text: "rm -r src" } };
    const typed = (text: string) => ({ type: "text" as const, text });
    const image = { type: "image" as const, mimeType: "image/png", data: "" };

    expect(commandIn([file, typed("/merge")], aliases)).toEqual({ name: "merge", words: "" });
    expect(commandIn([typed("/pr"), file], aliases)).toEqual({ name: "pr", words: "" });
    expect(commandIn([link("/merge")], aliases)).toBeUndefined();
    expect(commandIn([typed("/reject Not "), file], aliases)?.words).toMatch(/^Not a\.sh\n[^]*rm -r src/);
    expect(() => commandIn([typed("/set-checks npm test"), file], aliases)).toThrow("takes no attachment");
    expect(() => commandIn([typed("/reject See this"), image], aliases)).toThrow("takes no image");
  });

  test("is refused if it has what no agent can be given", () => {
    expect(() => readPrompt([{ type: "audio", mimeType: "audio/wav", data: "" }], [])).toThrow(
      "can't pass on audio/wav",
    );
  });
});

test("a form has every kind of field, and its reply is read as the agent's own answers", () => {
  const options = ["a", "b"].map((value) => ({ value, label: value.toUpperCase() }));
  const field = (name, type, more = {}): QuestionField => ({
    name,
    title: name,
    type,
    options,
    required: true,
    ...more,
  });
  const fields = [
    field("one", "choice", { other: "one_own" }),
    field("many", "choices"),
    field("sure", "boolean"),
    field("size", "integer"),
    field("constructor", "text", { required: false }),
  ];
  const reply = { many: ["a", "b"], sure: false, size: 0, one_own: "Neither" };

  expectToBe("ElicitationSchema", formOf(fields));
  expect(formOf(fields).required).toEqual(["many", "sure", "size"]);
  expect(readAnswers(fields, answersOf(fields, { ...reply, one: "a" })).content).toEqual(reply);
});

test("sessions are listed in pages, the latest first", () => {
  const runs = Array.from({ length: 101 }, (_, index) => ({
    ...RUNS.running,
    uuid: `u${index}`,
    updated_at: new Date(index * 1000).toISOString(),
  }));
  const first = listSessions(runs, "/shop");

  expect(first.sessions[0].sessionId).toBe("u100");
  expect(listSessions(runs, "/shop", first.nextCursor)).toEqual({
    sessions: [expect.objectContaining({ sessionId: "u0" })],
  });
  expect(() => listSessions(runs, "/shop", "-1")).toThrow("cursor");
});

test("quoted text stays text", () => {
  expect(plain("# a_b *c* <img> \u202e")).toBe("\\# a_b \\*c\\* \\<img> ‹U+202E›");
  expect(code("a`b\n")).toBe("`` a`b↵ ``");
  expect(fenced("````")).toBe("`````\n````\n`````");
});
