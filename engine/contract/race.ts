import { compareRuns, type Run } from "./run.ts";

/** The runs of a task, in order. More than one is a race. */
export function runsOfTask(runs: Iterable<Run>, task: number): Run[] {
  return [...runs].filter((run) => run.task === task).toSorted(compareRuns);
}

export function hasWon({ outcome, pull_request }: Run): boolean {
  return outcome === null ? pull_request !== null : ["merged", "pull_request", "pushed"].includes(outcome);
}

/** The runs that were merged or became pull requests, in the order in which they did. */
export function winnersOf(race: readonly Run[]): Run[] {
  return race.filter(hasWon).toSorted((first, second) => (first.ended_at ?? "").localeCompare(second.ended_at ?? ""));
}

export function rivalsOf({ id }: Run, race: readonly Run[]): Run[] {
  return race.filter((run) => run.id !== id);
}

/** The ids of a race's runs that have neither ended nor won. */
export function openRivals(race: readonly Run[]): string[] {
  return race.filter((run) => run.status !== "done" && !hasWon(run)).map(({ id }) => id);
}

/** What sets a run apart in its race: whichever of agent, model and profile the runs don't all share. */
export function entrantName({ agent, settings }: Run, race: readonly Run[], agentName = agent): string {
  const differs = (key: "agent" | "model" | "profile"): boolean =>
    race.some((other) => other.settings[key] !== settings[key]);
  const parts = [
    differs("agent") && agentName,
    differs("model") && settings.model,
    differs("profile") && settings.profile,
  ];
  return parts.filter(Boolean).join(" · ") || agentName;
}
