import { resolve } from "node:path";
import { expect, test } from "vitest";
import { ToolCall } from "./tool-call.ts";

const WORKTREE = resolve("worktree");

function titleOf(title: string, files: string[]): string {
  const call = new ToolCall(WORKTREE, undefined);
  const content = files.map((file) => ({ type: "diff" as const, path: resolve(WORKTREE, file), newText: "x\n" }));
  call.apply({ toolCallId: "1", title, kind: "edit", content });
  return call.details().title;
}

test("an edit whose title names no file is named for its files", () => {
  expect(titleOf("Edit files", ["a.js", "b.js"])).toBe("Edit a.js, b.js");
  expect(titleOf("Edit files", [])).toBe("Edit files");
  expect(titleOf("Write a.js", ["a.js"])).toBe("Write a.js");
});
