import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { planOpening, terminalsFor } from "../../engine/agents/terminal/terminals.ts";

test("a terminal's script passes every word on as it is", () => {
  const words = ["it's", 'a "b"', "$HOME `id` \\", "line\nbreak"];
  const [terminal] = terminalsFor("linux", {}, undefined);
  const { script } = planOpening("linux", terminal, "/unused", ["printf", "%s\\0", ...words]);
  expect(execFileSync("sh", ["-c", script], { encoding: "utf8" })).toBe(`${words.join("\0")}\0`);
});
