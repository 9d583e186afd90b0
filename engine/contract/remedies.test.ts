import { expect, test } from "vitest";
import { VibeError } from "./errors.ts";
import { withCommand, type Remedy } from "./remedies.ts";

test("a remedy crosses a process boundary, and reads as a command after its message", () => {
  const error = new VibeError("agent_missing", "Codex is not installed.", {
    remedy: { action: "install_agent", target: "codex" },
  });
  const received = VibeError.fromBody(JSON.parse(JSON.stringify(error)));
  expect(withCommand(received)).toBe('Codex is not installed. Install it with "vibe agents install codex".');
});

test("after a program's output, the command has a line of its own", () => {
  const message = "It failed.\n\nfatal: no";
  expect(withCommand({ message, remedy: { action: "list" } })).toBe(`${message}\nSee the runs with "vibe list".`);
});

test.each([
  [undefined, "vibe launch --here"],
  ["1a", "vibe launch --run 1a --here"],
])("launching here for the run %s is %s", (target, command) => {
  expect(withCommand({ message: "No.", remedy: { action: "launch_here", target } })).toContain(`"${command}"`);
});

test.each(["teleport", "constructor"])("the remedy %s of a later Vibe is left out", (action) => {
  expect(withCommand({ message: "No.", remedy: { action } as Remedy })).toBe("No.");
});
