import { mkdirSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { readConfig } from "../system/config-file.ts";
import { withLock } from "./lock.ts";

/** Exact commands, by the path of their project. It is among the user's files, where no project can write to it. */
const AllowedCommands = z.record(z.string(), z.array(z.string()));

function fileIn(dataDir: string): string {
  return join(dataDir, "allowed-commands.json");
}

export function allowedCommands(dataDir: string, root: string): string[] {
  return readConfig(fileIn(dataDir), AllowedCommands)[root] ?? [];
}

export async function setCommandAllowed(
  dataDir: string,
  root: string,
  command: string,
  allowed: boolean,
): Promise<void> {
  mkdirSync(dataDir, { recursive: true });
  await withLock(dataDir, () => {
    const projects = readConfig(fileIn(dataDir), AllowedCommands);
    const others = projects[root]?.filter((other) => other !== command) ?? [];
    projects[root] = allowed ? [...others, command] : others;
    writeFileAtomic.sync(fileIn(dataDir), `${JSON.stringify(projects, null, 2)}\n`, { mode: 0o600 });
  });
}
