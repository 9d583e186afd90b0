import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    packageFolder: string;
  }
}

/** Gives the test run one folder outside the checkout, where `packagedApp` keeps its build. */
export function setup(project: TestProject): () => void {
  const folder = mkdtempSync(join(tmpdir(), "vibe-packaged-"));
  project.provide("packageFolder", folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
