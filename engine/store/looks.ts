import { join } from "node:path";
import { z } from "zod";
import { ensureFile, readRecord } from "../system/files.ts";
import { fileNameFor } from "./known-projects.ts";

const Look = z.object({ at: z.iso.datetime() });

interface Place {
  dataDir: string;
  root: string;
}

function fileOf({ dataDir, root }: Place, view: string): string {
  return join(dataDir, "looks", fileNameFor(root), `${fileNameFor(view)}.json`);
}

/** When the user last saw a project's digest in a view, in any interface. A look that is ahead of the clock counts as none. */
export function lastLook(place: Place, view: string): string | undefined {
  const at = readRecord(fileOf(place, view), Look)?.at;
  return at && Date.parse(at) <= Date.now() ? at : undefined;
}

export function recordLook(place: Place, view: string, at: string): void {
  ensureFile(fileOf(place, view), `${JSON.stringify({ at })}\n`);
}
