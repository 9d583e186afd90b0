import fc from "fast-check";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Secrets } from "./secrets.ts";

const KEY = "sk-sk-12345";

test("text is masked the same however it is split", () => {
  const secrets = new Secrets([KEY]);
  const pieces = fc.array(fc.constantFrom("sk-", "s", "k-", "12", "345", " ", KEY), { size: "large" });
  fc.assert(
    fc.property(pieces, (chunks) => {
      let shown = "";
      let rest = "";
      for (const chunk of chunks) {
        const { ready, held } = secrets.maskStart(rest + chunk);
        shown += ready;
        rest = held;
      }
      expect(shown + rest).toBe(chunks.join("").replaceAll(KEY, "[hidden]"));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a placeholder is too short to be masked", () => {
  expect(new Secrets(["none", ""]).mask("none of it")).toBe("none of it");
});

test("a file keeps every other byte, and a key across two reads is found", async () => {
  const folder = mkdtempSync(join(tmpdir(), "vibe-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "output");
  const around = (text: string) => Buffer.concat([Buffer.alloc(65_530, 0xff), Buffer.from(`${text}é sk-`)]);
  writeFileSync(file, around(KEY));

  await new Secrets([KEY]).maskFile(file);

  expect(readFileSync(file).equals(around("[hidden]"))).toBe(true);
});
