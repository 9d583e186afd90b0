import { chmod, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { systemCode } from "../contract/errors.ts";

const OPTIONS = { recursive: true, force: true, maxRetries: 3 };

/** Removes a folder, if it is there, even with read-only folders in it, as Go's module cache has. */
export async function removeFolder(path: string): Promise<void> {
  await rm(path, OPTIONS).catch(async (error: unknown) => {
    if (systemCode(error) !== "EACCES") throw error;
    await makeWritable(path);
    await rm(path, OPTIONS);
  });
}

async function makeWritable(folder: string): Promise<void> {
  await chmod(folder, 0o700);
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await makeWritable(join(folder, entry.name));
  }
}
