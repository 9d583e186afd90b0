import fs, { cpSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { suite } from "../../e2e/support/suite.ts";
import { WHY_NO_MOVING } from "../../e2e/support/systems.ts";
import { ownIdentity } from "../system/identity.ts";
import { failureIn, holderOf, tryClaim } from "./claim.ts";

function claimsHeldBy(record?: object | string): string {
  const folder = mkdtempSync(join(tmpdir(), "vibe-claim-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  if (record) writeFileSync(join(folder, "7.json"), typeof record === "string" ? record : JSON.stringify(record));
  return folder;
}

/** It lets go of what it wins, since Windows may not remove a folder with an open file in it. */
function canClaim(...request: Parameters<typeof tryClaim>): boolean {
  const claim = tryClaim(...request);
  claim?.release();
  return claim !== undefined;
}

test("a claim is held until it is released, and leaves one file", () => {
  const folder = claimsHeldBy();
  const claim = tryClaim(folder)!;
  expect([tryClaim(folder), holderOf(folder)]).toEqual([undefined, ownIdentity()]);
  claim.release();
  expect(holderOf(folder)).toBeUndefined();
  expect(canClaim(folder)).toBe(true);
  expect(readdirSync(folder)).toEqual(["2.json"]);
});

test.for([
  ["whose pid another process now has", { ...ownIdentity(), started: "1" }],
  ["from before a restart", { ...ownIdentity(), boot: "earlier" }],
  ["whose record is damaged", '{"machine'],
] as const)("a holder %s has lost its claim", ([, record]) => {
  expect(canClaim(claimsHeldBy(record))).toBe(true);
});

test("a holder that can't be seen from here keeps its claim, unless it is overruled by name", () => {
  const stranger = { ...ownIdentity(), machine: "another", boot: "another", hardware: "another" };
  const folder = claimsHeldBy(stranger);
  expect(tryClaim(folder)).toBeUndefined();
  expect(tryClaim(folder, { ...stranger, pid: stranger.pid + 1 })).toBeUndefined();
  expect(canClaim(folder, stranger)).toBe(true);
});

suite("where a held claim can be moved", WHY_NO_MOVING, () => {
  test("a copy of a held claim doesn't count, and a moved one does", () => {
    const parent = claimsHeldBy();
    const [original, copy, moved] = ["original", "copy", "moved"].map((name) => join(parent, name));
    const claim = tryClaim(original)!;
    cpSync(original, copy, { recursive: true });
    renameSync(original, moved);

    expect([holderOf(copy), holderOf(moved)]).toEqual([undefined, ownIdentity()]);
    expect(tryClaim(moved)).toBeUndefined();
    tryClaim(copy)!.release();
    claim.release();
  });
});

test.for([
  ["that names no file, as the first release wrote it,", ownIdentity()],
  [
    "from a machine where files have other ids",
    { ...ownIdentity(), machine: "other", boot: "other", hardware: "other", file: "1/2" },
  ],
] as const)("a claim %s counts", ([, record]) => {
  expect(tryClaim(claimsHeldBy(record))).toBeUndefined();
});

test.for(["Full.", "The disk is full. ".repeat(30)])("why a holder gave up reaches the next one only", (failure) => {
  const folder = claimsHeldBy();
  tryClaim(folder)!.release(failure);
  expect([holderOf(folder), failureIn(folder)]).toEqual([undefined, failure]);

  const next = tryClaim(folder)!;
  next.release();
  expect([next.lastFailure, failureIn(folder)]).toEqual([failure, undefined]);
});

test("a claim works on a disk with no hard links", () => {
  const link = vi.spyOn(fs, "linkSync").mockImplementation(() => {
    throw Object.assign(new Error("operation not supported"), { code: "ENOTSUP" });
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    link.mockRestore();
    syncBuiltinESMExports();
  });
  const folder = claimsHeldBy();
  const claim = tryClaim(folder)!;
  expect([tryClaim(folder), holderOf(folder)]).toEqual([undefined, ownIdentity()]);
  claim.release();
  tryClaim(folder)!.release();
  expect([readdirSync(folder), link.mock.calls.length]).toEqual([["2.json"], 2]);
});

test.for([
  ["alive keeps", ownIdentity(), false],
  ["dead loses", { ...ownIdentity(), started: "1" }, true],
] as const)("on such a disk, a maker who is %s a record that is still empty", ([, maker, isFree]) => {
  const folder = claimsHeldBy();
  writeFileSync(join(folder, "7.json"), "");
  writeFileSync(join(folder, "7.json.1.making"), JSON.stringify(maker));
  expect(canClaim(folder)).toBe(isFree);
});
