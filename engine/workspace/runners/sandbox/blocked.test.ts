import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { suite } from "../../../../e2e/support/suite.ts";
import { WHY_NO_POSIX_PATHS } from "../../../../e2e/support/systems.ts";
import { newsOf } from "./blocked.ts";

function newFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "vibe-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("a run is told of each thing once, and of twenty of a kind", () => {
  const folder = newFolder();
  const hosts = Array.from({ length: 30 }, (_, index) => `host-${index}.example.com`);

  const told = hosts.flatMap((target) => [1, 2].flatMap(() => newsOf({ kind: "domain", target }, folder) ?? []));

  expect(told).toMatchObject(
    hosts.slice(0, 20).map((target, index) => ({ target, allow: target, is_last: index === 19 || undefined })),
  );
  expect(newsOf({ kind: "write", target: "/etc/hosts" }, folder)).toMatchObject({ target: "/etc/hosts" });
});

suite("in the sandbox", WHY_NO_POSIX_PATHS, () => {
  test.each([
    ["/home/me/.cache/pip/http/a", "/home/me/.cache/pip"],
    ["/srv/build-cache/a", "/srv/build-cache"],
    ["/home/me/.bashrc", undefined],
    ["/home/me/.cache/../.ssh/config", undefined],
    ["/home/me/$(id)/.cache/pip/a", undefined],
  ])("for a write to %s, the folder on offer is %s", (target, allow) => {
    expect(newsOf({ kind: "write", target }, newFolder())).toMatchObject({ allow });
  });
});
