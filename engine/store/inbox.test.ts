import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { ErrorBody } from "../contract/errors.ts";
import { Inbox } from "./inbox.ts";

test("a refusal with a later Vibe's code is not taken for a success", () => {
  const folder = mkdtempSync(join(tmpdir(), "vibe-inbox-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const inbox = new Inbox(folder);
  const refusal = { code: "fleet_full", message: "No room.", remedy: { action: "wait" }, fleet: "north" };
  const id = inbox.post({ name: "resume", input: {}, by: "cli" });

  inbox.take(id);
  inbox.answer(id, refusal as unknown as ErrorBody);

  expect(inbox.collectRefusal(id)).toEqual(refusal);
});
