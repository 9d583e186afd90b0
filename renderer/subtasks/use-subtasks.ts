import { useShallow } from "zustand/react/shallow";
import type { Run } from "../../engine/contract/run.ts";
import { useFeed } from "../state/runs.ts";

/** The runs of its subtasks, less any that can't be opened. */
export function useSubtasks({ subtasks }: Run): Run[] {
  return useFeed(useShallow(({ runs }) => subtasks.flatMap(({ run }) => runs.get(run) ?? [])));
}

export function useParent({ parent }: Run): Run | undefined {
  return useFeed(({ runs }) => (parent ? runs.get(parent) : undefined));
}
