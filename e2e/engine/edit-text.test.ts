import { expect, onTestFinished, test, vi } from "vitest";
import { editText } from "../../cli/edit-text.ts";
import { createWorld } from "../support/world.ts";

test("text is edited by git's editor, which is a line for git's shell on every system", async () => {
  const { env } = createWorld();
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const submit = vi.fn(async () => {});

  vi.stubEnv("GIT_EDITOR", `sh -c 'echo "$0" >> "$1"' 'and more'`);
  await editText("a plan", "The plan\n", submit);
  vi.stubEnv("GIT_EDITOR", "false");
  await expect(editText("a plan", "The plan\n", submit)).rejects.toThrow("The editor (false) failed");

  expect(submit.mock.calls).toEqual([[expect.stringMatching(/^The plan\nand more\s*$/)]]);
});
