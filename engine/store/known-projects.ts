import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { ensureFile, ifExists, readRecord } from "../system/files.ts";

const Known = z.object({ root: z.string() });

/** Each project has a file of its own, so that no lock is needed. */
export function rememberProject(dataDir: string, root: string): void {
  const name = `${createHash("sha256").update(root).digest("hex").slice(0, 16)}.json`;
  ensureFile(join(dataDir, "projects", name), `${JSON.stringify({ root })}\n`);
}

/** Where runs have been started. A project may have moved or gone since. */
export function knownProjects(dataDir: string): string[] {
  const folder = join(dataDir, "projects");
  const names = ifExists(() => readdirSync(folder)) ?? [];
  return names.flatMap((name) => readRecord(join(folder, name), Known)?.root ?? []);
}
