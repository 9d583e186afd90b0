import { create } from "zustand";
import { messageOf } from "../../engine/contract/errors.ts";
import { applyFeedUpdate, isAhead, NO_RUNS, withNewRuns, type KnownRuns } from "../../engine/contract/feed.ts";
import type { Run } from "../../engine/contract/run.ts";
import { onRunChanged, seam } from "../connection/bridge.ts";
import { navigate } from "./route.ts";
import { readSavedUnder, save } from "./saved.ts";

interface Feed extends KnownRuns {
  loaded: boolean;
  /** Why the runs shown may be out of date. */
  error: string | null;
}

export const useFeed = create<Feed>(() => ({ ...NO_RUNS, loaded: false, error: null }));

/** What is worth nothing once a run has ended for good. Whatever the user wrote is kept until they drop it. */
const PASSING = /^(viewed|answers|shell|preview|quotes|pull-request|commit-message(\/\w+)?|\w+\/editing)$/;

/** The runs that calls have returned and the feed has yet to bring. A card that was answered must not stay, or come back. */
let ahead: Run[] = [];

function learn(runs: Run[]): void {
  ahead = [...ahead, ...runs];
  useFeed.setState(withNewRuns(useFeed.getState(), runs));
}
onRunChanged((run) => learn([run]));

/** Keeps `useFeed` current until the feed breaks. Call it again to retry. */
export async function followFeed(): Promise<void> {
  let known = NO_RUNS;
  try {
    for await (const update of seam.feed(new AbortController().signal)) {
      known = applyFeedUpdate(known, update);
      ahead = ahead.filter((run) => isAhead(known, run) && !update.removed.includes(run.id));
      for (const { status, outcome, uuid } of update.runs) if (status === "done" && outcome !== "discarded") tidy(uuid);
      useFeed.setState({ ...withNewRuns(known, ahead), loaded: true, error: null });
    }
    useFeed.setState({ error: "The window lost touch with the project." });
  } catch (error) {
    useFeed.setState({ loaded: true, error: messageOf(error) });
  }
}

function tidy(uuid: string): void {
  for (const key of Object.keys(readSavedUnder(`${uuid}/`))) if (PASSING.test(key)) save(`${uuid}/${key}`, undefined);
}

/** Shows the runs of one task that an operation has just returned. */
export function showRuns(made: Run[]): void {
  learn(made);
  const [run, rival] = made;
  if (run) navigate(rival ? { screen: "compare", task: run.task } : { screen: "run", run: run.id });
}
