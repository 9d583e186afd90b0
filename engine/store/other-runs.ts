import type { Run } from "../contract/run.ts";
import type { Store } from "./layout.ts";
import { loadRun } from "./snapshot.ts";

/** Runs as their logs have them, for an owner that must not wait for their recovery. Any that can't be read is left out. */
export async function loadRuns(store: Store, isWanted: (id: string) => boolean): Promise<Map<string, Run>> {
  const folders = store.runs().filter(({ id }) => isWanted(id));
  const runs = await Promise.all(folders.map((folder) => loadRun(folder).catch(() => undefined)));
  return new Map(runs.flatMap((run) => (run ? [[run.id, run]] : [])));
}

export function loadSubtasks(store: Store, { subtasks }: Run): Promise<Map<string, Run>> {
  return loadRuns(store, (id) => subtasks.some(({ run }) => run === id));
}
