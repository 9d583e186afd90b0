import type { Page } from "@playwright/test";
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import type { StreamRequest } from "../../engine/contract/desktop.ts";
import { VibeError, type ErrorCode } from "../../engine/contract/errors.ts";
import { fold } from "../../engine/contract/fold.ts";
import { operations, type Input, type OperationName } from "../../engine/contract/operations.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { askBridge, launchDesktop, whyNoDesktop } from "../support/desktop.ts";
import { suite } from "../support/suite.ts";
import { createWorld, type World, type WorldOptions } from "../support/world.ts";
import { collect, serve, untilTestEnds } from "./serve.ts";

/** The seam as a window's page has it, through the real preload script. */
function overBridge(page: Page): Seam {
  async function ask(method: string, ...values: unknown[]) {
    const { value, error } = await askBridge(page, method, ...values);
    if (error) throw new VibeError(error.code as ErrorCode, error.message);
    return value;
  }
  async function* stream(request: StreamRequest, signal: AbortSignal) {
    const id = await ask("openStream", request);
    signal.addEventListener("abort", () => void ask("closeStream", id).catch(() => {}));
    for (let item = await ask("pull", id); item !== null; item = await ask("pull", id)) yield JSON.parse(item);
  }
  return {
    call: (name, input) => ask("call", name, input),
    subscribe: (run, after, signal) => stream({ stream: "run", run, after }, signal),
    feed: (signal) => stream({ stream: "feed" }, signal),
  };
}

const TRANSPORTS = [
  { name: "in process", whyNot: null, by: "window", connect: (world: World) => world.host() },
  {
    name: "over IPC",
    whyNot: whyNoDesktop(),
    by: "window",
    connect: async (world: World) => overBridge((await launchDesktop(world, { project: world.project.path })).page),
  },
  { name: "over HTTP", whyNot: null, by: "api", connect: async (world: World) => (await serve(world)).client },
];

for (const { name: transport, whyNot, by, connect } of TRANSPORTS) {
  /** Every answer is also checked against the table's schema. */
  async function open(options?: WorldOptions) {
    const world = createWorld(options);
    const seam: Seam = await connect(world);
    async function call<Name extends OperationName>(name: Name, input: Input<Name>) {
      const output = await seam.call(name, input);
      operations[name].output.parse(output);
      return output;
    }
    return { world, seam, call };
  }

  suite(`the seam ${transport}`, whyNot, () => {
    test("takes a task through a permission, a rejection and an approval to the merge", async () => {
      const first = [
        { run: "echo héllo", ask: true },
        { write: "a b.txt", text: "one\n" },
        { say: "Wrote 🙂\n\ndata: it" },
      ];
      const { world, seam, call } = await open({ script: { turns: [first, [{ write: "a b.txt", text: "two\n" }]] } });
      const log = world.log();
      expect(await call("create", { prompt: "Write a file", checks: ["true"] })).toMatchObject({ id: "1a" });
      const batches = collect((signal) => seam.subscribe("1a", 0, signal));

      await call("approve", { run: "1a", approval: (await log.permission()).approval });
      await call("reject", { run: "1a", approval: (await log.gate()).approval, reason: "Say two" });
      const { approval } = await log.gate(2);

      const { from, to, files } = await call("diff", { run: "1a" });
      expect(files).toMatchObject([{ path: "a b.txt", status: "added", additions: 1 }]);
      expect((await call("diff", { run: "1", since: "review" })).files).toMatchObject([{ status: "modified" }]);
      expect((await call("fileDiff", { from: from!, to: to!, path: "a b.txt" })).patch).toContain("+two");
      expect(atob((await call("patch", { run: "1a" })).base64)).toContain("+two");
      const [echo] = await call("trace", { run: "1a" });
      expect(await call("output", { run: "1a", call: echo!.call, offset: 1 })).toMatchObject({ text: "éllo\n" });

      await call("approve", { run: "1a", approval });
      await log.status("done");
      expect(world.project.read("a b.txt")).toBe("two\n");
      expect(log.all("approval_resolved", { approval })).toMatchObject([{ approved: true, by }]);
      await expect.poll(() => batches.flat()).toEqual(log.envelopes);
      expect(await call("events", { run: "1a", after: 2, limit: 3 })).toEqual(log.envelopes.slice(2, 5));
      expect(await call("list", {})).toMatchObject([JSON.parse(JSON.stringify(fold(batches.flat())))]);
    });

    test("edits, starts, cancels, resumes, messages and discards", async () => {
      const turns = [[{ wait: "first" }], [{ write: "a.txt", text: "a" }], [{ write: "b.txt", text: "b" }]];
      const { world, call } = await open({ script: { turns } });
      const images = [{ mime: "image/png" as const, base64: btoa("not really a picture") }];
      expect(await call("create", { prompt: "First", draft: true })).toMatchObject({ status: "draft" });
      const edited = await call("edit", { run: "1a", prompt: "Second", images });
      expect(await call("attachment", { run: "1a", file: edited.images[0]!.file })).toEqual({
        base64: images[0]!.base64,
      });

      await call("start", { run: "1a" });
      await world.agent.reached("first");
      expect(await call("cancel", { run: "1a" })).toMatchObject({ status: "cancelled", title: "Second" });
      await call("resume", { run: "1a" });
      await world.log().gate();
      await call("send", { run: "1a", text: "One more" });
      await world.log().gate(2);
      expect(world.agent.prompts[2]).toContain("One more");
      expect(await call("discard", { run: "1a" })).toMatchObject({ status: "done", outcome: "discarded" });
    });

    test("reads and changes the project's settings", async () => {
      const { call, world } = await open({ files: { "12.txt": "", "true & co.txt": "" } });
      expect(await call("project", {})).toMatchObject({ root: world.project.path, branch: "main" });
      expect(await call("files", { query: "12" })).toEqual(["12.txt"]);
      expect(await call("files", { query: "true &" })).toEqual(["true & co.txt"]);
      expect(await call("files", { query: "" })).toContain("README.md");
      await call("configure", { scope: "project", values: { checks: ["true"] } });
      expect((await call("configuration", {})).project.values).toEqual({ checks: ["true"] });
    });

    test("follows and steers a run that another process owns", async () => {
      const turns = [[{ say: "Before." }, { wait: "joined" }, { say: "After." }, { write: "a.txt", text: "a" }]];
      const { world, seam, call } = await open({ script: { turns } });
      const updates = collect((signal) => seam.feed(signal));
      await expect.poll(() => updates).toEqual([{ runs: [], removed: [], warnings: [] }]);
      const owner = world.start("run", "Write a file");
      await world.agent.reached("joined");
      const batches = collect((signal) => seam.subscribe("1a", 3, signal));
      await expect.poll(() => batches.length).toBeGreaterThan(0);
      world.agent.signal("joined");

      await expect.poll(() => updates.at(-1)?.runs[0]?.status).toBe("waiting");
      await call("approve", { run: "1a", approval: updates.at(-1)!.runs[0]!.approvals[0]!.id });
      expect((await owner.ended).exitCode).toBe(0);
      await expect.poll(() => batches.flat()).toEqual(world.log().envelopes.slice(3));
      await expect.poll(() => updates.at(-1)?.runs[0]?.outcome).toBe("merged");
    });

    test("fails with the same codes and messages", async () => {
      const { world, seam, call } = await open();
      await call("create", { prompt: "Write a file" });
      const { approval } = await world.log().gate();
      await call("reject", { run: "1a", approval });
      const failures: [() => Promise<unknown>, ErrorCode, string][] = [
        [() => call("show", { run: "9z" }), "not_found", "There is no run 9z"],
        [() => call("show", { run: "../1a" }), "invalid_input", "Name a run by its id"],
        [() => call("create", { prompt: " " }), "invalid_input", "The prompt is empty"],
        [() => call("create", { prompt: "x".repeat(1_000_001) }), "too_large", "over 1,000,000 characters"],
        [() => call("create", { prompt: "x", agent: "nobody" }), "unknown_agent", "nobody"],
        [() => call("events", { run: "1a", after: -1 }), "invalid_input", "after"],
        [() => call("list", { extra: 1 } as never), "invalid_input", "extra"],
        [() => call("start", { run: "1a" }), "wrong_state", "1a"],
        [
          () => call("approve", { run: "1a", approval }),
          "already_decided",
          `rejected from the ${by.replace("api", "API")}`,
        ],
        [() => firstOf(seam.subscribe("9z", 0, untilTestEnds())), "not_found", "9z"],
      ];
      for (const [attempt, code, message] of failures) {
        await expect(attempt()).rejects.toMatchObject({
          name: "VibeError",
          code,
          message: expect.stringContaining(message),
        });
      }
    });

    test("ends a stream with an error when the run's files are deleted under it", async () => {
      const { world, seam, call } = await open();
      await call("create", { prompt: "Later", draft: true });
      const stream = seam.subscribe("1a", 0, untilTestEnds())[Symbol.asyncIterator]();
      await stream.next();
      rmSync(world.project.file(".vibe/tasks"), { recursive: true });
      await expect(stream.next()).rejects.toMatchObject({ code: "not_found" });
    });
  });
}

function firstOf(stream: AsyncIterable<unknown>) {
  return stream[Symbol.asyncIterator]().next();
}
