import { useShallow } from "zustand/react/shallow";
import { entrantName, runsOfTask } from "../../engine/contract/race.ts";
import type { Run } from "../../engine/contract/run.ts";
import { useAgentName } from "../connection/queries.ts";
import { useFeed } from "../state/runs.ts";

/** The runs of a task, in order. More than one is a race. */
export function useRunsOf(task: number): Run[] {
  return useFeed(useShallow(({ runs }) => runsOfTask(runs.values(), task)));
}

export function useEntrantName(run: Run, race: Run[]): string {
  return entrantName(run, race, useAgentName(run.agent));
}
