import fc from "fast-check";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Store } from "./layout.ts";
import { LogReader } from "./log-reader.ts";

test("a reader that starts near a seq gives exactly the events after it, whatever their sizes and damage", async () => {
  const root = mkdtempSync(join(tmpdir(), "vibe-log-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const folder = new Store(root).addRun(1, "Task", 0);
  const lines = fc.array(
    fc.record({ size: fc.nat(4000), damaged: fc.integer({ min: 0, max: 20 }).map((roll) => roll === 20) }),
    { minLength: 1, maxLength: 60, size: "max" },
  );

  const property = fc.asyncProperty(lines, fc.nat(60), async (specs, after) => {
    const log = specs.map(({ size, damaged }, index) => {
      const event = { type: "agent_text", run: "1a", text: 'é\n{"schema":1'.repeat(size) };
      const line = JSON.stringify({ schema: 1, seq: index + 1, at: "2026-01-01T00:00:00.000Z", event });
      return `${damaged ? line.slice(0, -9) : line}\n`;
    });
    writeFileSync(folder.log, `${log.join("")}{"schema":1,"seq":`);
    const read = [];
    for await (const batch of (await LogReader.near(folder, after)).read(after)) read.push(...batch);
    const expected = specs.map(({ damaged }, index) => [index + 1, damaged ? "unreadable" : "agent_text"]);
    expect(read.map(({ seq, event }) => [seq, event.type])).toEqual(expected.slice(after));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
