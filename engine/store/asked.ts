// When a run's forge was last asked. Most answers change nothing, and so are no event.
import { join } from "node:path";
import { z } from "zod";
import { MergeMethod } from "../contract/forge.ts";
import { readRecord, writeWhole } from "../system/files.ts";
import type { RunFolder } from "./layout.ts";

const Asked = z.object({ at: z.number(), methods: z.array(MergeMethod) }).partial();
type Asked = z.infer<typeof Asked>;

export function readAsked(folder: RunFolder): Asked | undefined {
  return readRecord(join(folder.traces, "asked.json"), Asked);
}

export function saveAsked(folder: RunFolder, news: Asked): void {
  folder.makeFolder(folder.traces);
  const text = JSON.stringify({ ...readAsked(folder), ...news });
  writeWhole(join(folder.traces, "asked.json"), text, { fsync: false });
}
