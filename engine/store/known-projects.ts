import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { ensureFile, ifExists, readRecord } from "../system/files.ts";

const Known = z.object({ root: z.string() });

/** Stands for any text, such as a project's path, among the user's files. */
export function fileNameFor(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

/** Each project has a file of its own, so that no lock is needed. */
export function rememberProject(dataDir: string, root: string): void {
  ensureFile(join(dataDir, "projects", `${fileNameFor(root)}.json`), `${JSON.stringify({ root })}\n`);
}

/** Where there are runs. A project may have moved or gone since. */
export function knownProjects(dataDir: string): string[] {
  const folder = join(dataDir, "projects");
  const names = ifExists(() => readdirSync(folder)) ?? [];
  return names.flatMap((name) => readRecord(join(folder, name), Known)?.root ?? []);
}
