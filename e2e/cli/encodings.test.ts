import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { BUILT_CLI } from "../support/paths.ts";
import { createWorld } from "../support/world.ts";

const windows1252 = (text: string) => Buffer.from(text, "latin1");

test("a task in Windows-1252 is refused, from a file and from stdin", async () => {
  const world = createWorld();
  // The last byte could begin a character of UTF-8.
  writeFileSync(world.project.file("task.md"), windows1252("Rename the café"));

  const fromFile = await world.vibe("add", "--file", "task.md");
  const piped = await world.spawn("sh", ["-c", 'node "$0" add --file - < task.md', BUILT_CLI]).ended;

  expect(fromFile).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("task.md: it is not UTF-8") });
  expect(piped).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("stdin: it is not UTF-8") });
  expect(world.project.has(".vibe/tasks")).toBe(false);
});

test("a task in UTF-8 is read whole, less its byte order mark, wherever the reads cut it", async () => {
  const world = createWorld();
  const prompt = `Café\n${"€".repeat(50_000)}`;
  world.project.write({ "task.md": `\ufeff${prompt}` });

  const { prompt_file: file } = (await world.vibe("add", "--file", "task.md", "--json")).json;

  const { base64 } = await (await world.host()).call("attachment", { run: "1a", file });
  expect(Buffer.from(base64, "base64").toString()).toBe(prompt);
});

test("a config in Windows-1252 is refused, and not rewritten", async () => {
  const world = createWorld({ config: {} });
  writeFileSync(world.project.file(".vibe/config.json"), windows1252('{ "checks": ["grep café menu"] }'));
  const host = await world.host();

  await expect(host.call("create", { prompt: "Fix" })).rejects.toThrow("config.json is not UTF-8");
  await expect(host.call("configure", { scope: "project", values: { setup: [] } })).rejects.toThrow("not UTF-8");
});
