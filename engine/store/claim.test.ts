import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ownIdentity } from "../system/identity.ts";
import { holderOf, tryClaim } from "./claim.ts";

function claimsHeldBy(record?: object | string): string {
  const folder = mkdtempSync(join(tmpdir(), "vibe-claim-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  if (record) writeFileSync(join(folder, "7.json"), typeof record === "string" ? record : JSON.stringify(record));
  return folder;
}

test("a claim is held until it is released, and leaves one file", () => {
  const folder = claimsHeldBy();
  const claim = tryClaim(folder)!;
  expect([tryClaim(folder), holderOf(folder)]).toEqual([undefined, ownIdentity()]);
  claim.release();
  expect(holderOf(folder)).toBeUndefined();
  expect(tryClaim(folder)).toBeDefined();
  expect(readdirSync(folder)).toEqual(["2.json"]);
});

test.for([
  ["whose pid another process now has", { ...ownIdentity(), started: "1" }],
  ["from before a restart", { ...ownIdentity(), boot: "earlier" }],
  ["whose record is damaged", '{"machine'],
] as const)("a holder %s has lost its claim", ([, record]) => {
  expect(tryClaim(claimsHeldBy(record))).toBeDefined();
});

test("a holder that can't be seen from here keeps its claim, unless it is overruled by name", () => {
  const stranger = { ...ownIdentity(), machine: "another", boot: "another" };
  const folder = claimsHeldBy(stranger);
  expect(tryClaim(folder)).toBeUndefined();
  expect(tryClaim(folder, { ...stranger, pid: stranger.pid + 1 })).toBeUndefined();
  expect(tryClaim(folder, stranger)).toBeDefined();
});
