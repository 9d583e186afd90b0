import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { terminalScripts } from "../../engine/system/os/posix.ts";

test("a terminal's script passes every word on as it is", () => {
  const words = ["it's", 'a "b"', "$HOME `id` \\", "line\nbreak"];
  const terminal = terminalScripts.custom("xterm", []);
  const { script } = terminalScripts.opening(terminal, "/unused", ["printf", "%s\\0", ...words]);
  expect(execFileSync("sh", ["-c", script], { encoding: "utf8" })).toBe(`${words.join("\0")}\0`);
});
