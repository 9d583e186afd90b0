import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Memory } from "./memory.ts";

function temporaryFile() {
  const folder = mkdtempSync(join(tmpdir(), "vibe-memory-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "projects.json");
}

test("the twelve newest projects are kept, and any older one that is open", () => {
  const file = temporaryFile();
  const memory = new Memory(file);
  memory.opened("/open");
  const roots = Array.from({ length: 20 }, (_, index) => `/closed-${index}`);
  for (const root of roots) {
    memory.opened(root);
    memory.closed(root);
  }
  expect(new Memory(file).recentRoots).toEqual([...roots.slice(-12).reverse(), "/open"]);
  expect(new Memory(file).takeOpenRoots()).toEqual(["/open"]);
});

test.each(["{", '{"projects": [{"root": 7}]}'])("the damaged file %s is named, and replaced", (text) => {
  const file = temporaryFile();
  writeFileSync(file, text);
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());

  new Memory(file).opened("/project");
  expect(logged.mock.calls).toEqual([[expect.stringContaining(file)]]);
  expect(new Memory(file).recentProjects()).toEqual([{ root: "/project", name: "project", missing: true }]);
});
