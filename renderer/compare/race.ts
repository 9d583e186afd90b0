import { useShallow } from "zustand/react/shallow";
import { compareRuns, type Run } from "../../engine/contract/run.ts";
import { useAgentName } from "../connection/queries.ts";
import { useFeed } from "../state/runs.ts";

/** The runs of a task, in order. More than one is a race. */
export function useRunsOf(task: number): Run[] {
  return useFeed(useShallow(({ runs }) => [...runs.values()].filter((run) => run.task === task).toSorted(compareRuns)));
}

/** What sets a run apart in its race: whichever of agent, model and profile the runs don't all share. */
export function useEntrantName({ agent, settings }: Run, race: Run[]): string {
  const agentName = useAgentName(agent);
  const differs = (key: "agent" | "model" | "profile"): boolean =>
    race.some((other) => other.settings[key] !== settings[key]);
  const parts = [
    differs("agent") && agentName,
    differs("model") && settings.model,
    differs("profile") && settings.profile,
  ];
  return parts.filter(Boolean).join(" · ") || agentName;
}

export function hasWon({ outcome }: Run): boolean {
  return outcome === "merged" || outcome === "pull_request";
}
