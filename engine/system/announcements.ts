import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { ServedProject } from "../contract/http.ts";
import { ifExists, readRecord, writeWhole } from "./files.ts";
import { livenessOf, ProcessIdentity } from "./identity.ts";

/** A running server's file in `servers/`: all that a local client needs to connect. */
export const Announcement = z.object({
  url: z.string(),
  /** The origin of the TLS proxy that it sits behind, if any. */
  public_url: z.string().optional(),
  token: z.string(),
  projects: z.array(ServedProject),
  started_at: z.string(),
  process: ProcessIdentity,
});
export type Announcement = z.infer<typeof Announcement>;

export function announce(dataDir: string, announcement: Announcement): void {
  mkdirSync(folderIn(dataDir), { recursive: true, mode: 0o700 });
  writeWhole(fileOf(dataDir, announcement), `${JSON.stringify(announcement, null, 2)}\n`, { mode: 0o600 });
}

export function withdraw(dataDir: string, announcement: Announcement): void {
  rmSync(fileOf(dataDir, announcement), { force: true });
}

/** The servers that are running here, oldest first. The files of dead ones are removed on the way. */
export function liveAnnouncements(dataDir: string): Announcement[] {
  const names = ifExists(() => readdirSync(folderIn(dataDir))) ?? [];
  const live: Announcement[] = [];
  for (const name of names.filter((entry) => entry.endsWith(".json"))) {
    const file = join(folderIn(dataDir), name);
    const announcement = readRecord(file, Announcement);
    if (!announcement) continue;
    const liveness = livenessOf(announcement.process);
    if (liveness === "alive") live.push(announcement);
    if (liveness === "dead") rmSync(file, { force: true });
  }
  return live.toSorted((first, second) => first.started_at.localeCompare(second.started_at));
}

/** The oldest server that has a project at a public address. */
export function findPublicServer(
  dataDir: string,
  root: string,
): { publicUrl: string; token: string; project: ServedProject } | undefined {
  for (const { public_url, token, projects } of liveAnnouncements(dataDir)) {
    const project = projects.find((served) => served.root === root);
    if (project && public_url) return { publicUrl: public_url, token, project };
  }
  return undefined;
}

function folderIn(dataDir: string): string {
  return join(dataDir, "servers");
}

function fileOf(dataDir: string, { process, url }: Announcement): string {
  return join(folderIn(dataDir), `${process.pid}-${new URL(url).port}.json`);
}
