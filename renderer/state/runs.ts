import { create } from "zustand";
import { messageOf } from "../../engine/contract/errors.ts";
import { applyFeedUpdate, NO_RUNS, withNewRuns, type KnownRuns } from "../../engine/contract/feed.ts";
import type { Run } from "../../engine/contract/run.ts";
import { seam } from "../connection/bridge.ts";
import { navigate } from "./route.ts";
import { forgetSaved } from "./saved.ts";

interface Feed extends KnownRuns {
  loaded: boolean;
  /** Why the runs shown may be out of date. */
  error: string | null;
}

export const useFeed = create<Feed>(() => ({ ...NO_RUNS, loaded: false, error: null }));

/** Keeps `useFeed` current until the feed breaks. Call it again to retry. */
export async function followFeed(): Promise<void> {
  let known = NO_RUNS;
  try {
    for await (const update of seam.feed(new AbortController().signal)) {
      known = applyFeedUpdate(known, update);
      for (const { status, uuid } of update.runs) if (status === "done") forgetSaved(uuid);
      useFeed.setState({ ...known, loaded: true, error: null });
    }
    useFeed.setState({ error: "The window lost touch with the project." });
  } catch (error) {
    useFeed.setState({ loaded: true, error: messageOf(error) });
  }
}

/** Shows the runs of one task that an operation has just returned, which the feed may not have brought yet. */
export function showRuns(made: Run[]): void {
  useFeed.setState(withNewRuns(useFeed.getState(), made));
  const [run, rival] = made;
  if (run) navigate(rival ? { screen: "compare", task: run.task } : { screen: "run", run: run.id });
}
