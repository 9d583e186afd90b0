import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { covers } from "../contract/command-prefix.ts";
import { readConfig } from "../system/config-file.ts";
import { writeWhole } from "../system/files.ts";
import { withLock } from "./lock.ts";

/** By the path of their project. They are among the user's files, where no project can write to them. */
const ByProject = z.record(z.string(), z.array(z.string()));

/** Exact commands, or their first words. Each kind has a file, so that neither can be taken for the other. */
type Kind = "commands" | "prefixes";

interface Place {
  dataDir: string;
  root: string;
}

function fileOf({ dataDir }: Place, kind: Kind): string {
  return join(dataDir, `allowed-${kind}.json`);
}

export function alwaysAllowed(place: Place, kind: Kind): string[] {
  return readConfig(fileOf(place, kind), ByProject)[place.root] ?? [];
}

export function isAlwaysAllowed(place: Place, command: string): boolean {
  return (
    alwaysAllowed(place, "commands").includes(command) ||
    alwaysAllowed(place, "prefixes").some((prefix) => covers(prefix, command))
  );
}

export async function setAlwaysAllowed(place: Place, kind: Kind, text: string, allowed: boolean): Promise<void> {
  const { dataDir, root } = place;
  mkdirSync(dataDir, { recursive: true });
  await withLock(dataDir, () => {
    const projects = readConfig(fileOf(place, kind), ByProject);
    const others = projects[root]?.filter((other) => other !== text) ?? [];
    projects[root] = allowed ? [...others, text] : others;
    writeWhole(fileOf(place, kind), `${JSON.stringify(projects, null, 2)}\n`, { mode: 0o600 });
  });
}
