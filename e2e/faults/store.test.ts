import { cpSync, existsSync, readFileSync, statSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { VibeError } from "../../engine/contract/errors.ts";
import { fold } from "../../engine/contract/fold.ts";
import { isWorking } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { parseJsonLines } from "../support/json-lines.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { suite } from "../support/suite.ts";
import { until } from "../support/until.ts";
import { createWorld, World } from "../support/world.ts";
import { DoomedHost, NEVER } from "./doomed-host.ts";

const MEBIBYTE = 2 ** 20;
const run = "1a";

test("of eight processes that resume a dead owner's run at once, one recovers it and one drives it", async () => {
  const world = createWorld({ script: { turns: [[{ wait: "never" }], [{ wait: "go" }, { write: "a", text: "a" }]] } });
  const log = world.log();
  const owner = world.start("run", "Write a file", "--gates", "none");
  await world.agent.reached("never");
  await owner.stop("SIGKILL");
  const hosts = Array.from({ length: 8 }, () => new DoomedHost(world, NEVER));

  try {
    await Promise.all(hosts.map((host) => host.call("configuration", {})));
    const results = await Promise.allSettled(hosts.map((host) => host.call("resume", { run })));
    const refusals = results.flatMap((result) => (result.status === "rejected" ? [result.reason.message] : []));
    expect(refusals).toEqual(Array(7).fill(expect.stringContaining("Only a stopped run can be resumed")));
    world.agent.signal("go");
    await log.status("done");
  } finally {
    await Promise.all(hosts.map((host) => host.close()));
  }

  expect(log.all("interrupted")).toHaveLength(1);
  expect(world.agent.received("start")).toHaveLength(2);
  expect(log.envelopes.map(({ seq }) => seq)).toEqual(log.envelopes.map((_, index) => index + 1));
  expect(world.landings()).toHaveLength(1);
});

test("a copy of a project isn't held by the original's host, and a forced cancel there leaves that host alone", async () => {
  const world = createWorld({ script: { turns: [[{ wait: "go" }, { write: "a", text: "a" }]] } });
  const owner = world.start("run", "Write a file", "--gates", "none");
  await world.agent.reached("go");
  const copy = world.root.file("copy");
  cpSync(world.project.path, copy, { recursive: true });

  const cancel = await world.vibe("-C", copy, "cancel", run, "--force", "--json");

  expect(cancel.json).toMatchObject({ status: "cancelled" });
  world.agent.signal("go");
  expect((await owner.ended).exitCode).toBe(0);
  expect(world.landings()).toHaveLength(1);
});

suite("a huge history", existsSync("/proc/self/io") ? null : "counting what is read needs /proc/self/io", () => {
  test("is not read to recover its run, to list or show it, or to give its latest events", async () => {
    const flood = { say: "word ".repeat(4000), times: 1_000_000 };
    const world = createWorld({ script: { turns: [[flood]] } });
    async function bytesReadBy(...args: string[]): Promise<number> {
      // A process's count takes in those of the children that it has waited for.
      const script = '"$@" > /dev/null && cat /proc/$$/io';
      const { stdout } = await world.spawn("sh", ["-c", script, "sh", process.execPath, BUILT_CLI, ...args]).ended;
      return Number(/^rchar: (\d+)/.exec(stdout)![1]);
    }
    const withNoHistory = await bytesReadBy("list");
    const owner = new DoomedHost(world, NEVER);
    await owner.call("create", { prompt: "Talk" });
    await until(
      () => statSync(world.log().file("events.jsonl")).size > 48 * MEBIBYTE,
      () => "a huge log",
    ).finally(() => owner.kill());
    const { seq } = JSON.parse(readFileSync(world.log().file("run.json"), "utf8"));

    for (const command of [["list"], ["show", run], ["events", run, "--after", `${seq}`]]) {
      expect((await bytesReadBy(...command)) - withNoHistory, command[0]).toBeLessThan(16 * MEBIBYTE);
    }
    expect(await bytesReadBy("events", run)).toBeGreaterThan(48 * MEBIBYTE);
    expect(world.log().state.status).toBe("interrupted");
  });
});

const OPERATIONS: Record<string, (seam: Seam, approval: string) => Promise<unknown>> = {
  edit: (seam) => seam.call("edit", { run, prompt: "Plan first", workflow: "plan" }),
  start: (seam) => seam.call("start", { run }),
  resume: (seam) => seam.call("resume", { run }),
  cancel: (seam) => seam.call("cancel", { run }),
  approve: (seam, approval) => seam.call("approve", { run, approval }),
  reject: (seam, approval) => seam.call("reject", { run, approval }),
  "reject with a reason": (seam, approval) => seam.call("reject", { run, approval, reason: "No" }),
  send: (seam) => seam.call("send", { run, text: "More" }),
  "send a long text": (seam) => seam.call("send", { run, text: "é🙂 ".repeat(30_000) }),
  budget: (seam) => seam.call("budget", { run, tokens: 30 }),
  discard: (seam) => seam.call("discard", { run }),
  undo: (seam) => seam.call("undo", { run }),
  rewind: (seam) => seam.call("rewind", { run, turn: 0 }),
};

const anyOperation = fc.record({
  name: fc.constantFrom(...Object.keys(OPERATIONS), "approve", "approve", "start", "resume"),
  /** Of two hosts, so that some commands go through the inbox. */
  host: fc.constantFrom(0, 1),
  /** Whether the run may first get as far as it can. */
  waits: fc.boolean(),
});

test("any sequence of operations leaves run.json equal to the fold of the log", { timeout: 600_000 }, async () => {
  const steps = [{ run: "echo more >> a.txt", ask: true }, { usage: { input: 9, cost: 0.1 } }, { say: "Done." }];
  const sequences = fc.array(anyOperation, { minLength: 8, maxLength: 20 });

  const property = fc.asyncProperty(fc.boolean(), fc.noBias(sequences), async (draft, operations) => {
    const world = new World({ config: { checks: ["true"] }, script: { replies: [{ to: "", steps }] } });
    const log = world.log();
    /** The snapshot may trail a working run's log, but is always the fold of as much as it claims. */
    function expectFoldOfItsPart(): number {
      const stored = JSON.parse(readFileSync(log.file("run.json"), "utf8"));
      const part = readFileSync(log.file("events.jsonl")).toString("utf8", 0, stored.log_bytes);
      const folded = { ...fold(parseJsonLines(part)), log_bytes: stored.log_bytes };
      expect(stored).toEqual(JSON.parse(JSON.stringify(folded)));
      return stored.log_bytes;
    }
    try {
      const hosts = [await world.host(), await world.host()];
      await hosts[0]!.call("create", { prompt: "Write", draft });
      for (const { name, host, waits } of operations) {
        if (waits) await expect.poll(() => log.state.status).not.toMatch(/queued|running/);
        await OPERATIONS[name]!(hosts[host]!, log.state.approvals[0]?.id ?? "a1").catch((error: unknown) => {
          expect(VibeError.from(error).code, String(error)).toMatch(
            /wrong_state|not_found|already_decided|invalid_input/,
          );
        });
        expectFoldOfItsPart();
      }
      await Promise.all(hosts.map((host) => host.close()));
      expect(expectFoldOfItsPart()).toBe(statSync(log.file("events.jsonl")).size);
      expect(isWorking(log.state)).toBe(false);
    } finally {
      await world.close();
    }
  });

  await fc.assert(property, { seed: Number(process.env.VIBE_TEST_SEED ?? 1), numRuns: 12, endOnFailure: true });
});
