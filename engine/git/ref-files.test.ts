import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readRefFile } from "./ref-files.ts";

const LONG_REF = `refs/heads/${"a".repeat(300)}`;

function checkoutWith(files: Record<string, string>) {
  const checkout = mkdtempSync(join(tmpdir(), "vibe-"));
  onTestFinished(() => rmSync(checkout, { recursive: true }));
  for (const [name, text] of Object.entries({ HEAD: "ref: refs/heads/main\n", ...files })) {
    mkdirSync(dirname(join(checkout, ".git", name)), { recursive: true });
    writeFileSync(join(checkout, ".git", name), text);
  }
  return checkout;
}

test.for([
  ["a loose ref", { "refs/heads/main": "abc\n", "packed-refs": "" }, "refs/heads/main", "abc"],
  ["a ref that is nowhere", {}, "refs/stash", null],
  ["a ref that is not among the packed", { "packed-refs": "abc refs/heads/main\n" }, "refs/stash", null],
  ["a packed ref", { "packed-refs": "abc refs/heads/main\n" }, "refs/heads/main", undefined],
  ["a reftable", { "reftable/tables.list": "" }, "refs/heads/main", undefined],
  ["a folder of refs", { "refs/heads/vibe/1a": "abc\n" }, "refs/heads/vibe", undefined],
  ["a name that leads elsewhere", {}, "refs/heads/../../HEAD", undefined],
  ["a name that is too long", { "refs/heads/main": "", "packed-refs": `abc ${LONG_REF}\n` }, LONG_REF, undefined],
  ["a checkout's own ref", {}, "HEAD", undefined],
] as const)("%s", ([, files, ref, expected]) => {
  expect(readRefFile(checkoutWith(files), ref)).toBe(expected);
});

test("a link to another ref, as core.preferSymlinkRefs makes", () => {
  const checkout = checkoutWith({ "refs/heads/main": "abc\n" });
  symlinkSync("refs/heads/main", join(checkout, ".git/refs/heads/master"));
  expect(readRefFile(checkout, "refs/heads/master")).toBeUndefined();
});
