import { create } from "zustand";
import { messageOf } from "../../engine/contract/errors.ts";
import type { Run } from "../../engine/contract/run.ts";
import { seam } from "../connection/bridge.ts";
import { navigate } from "./route.ts";
import { forgetSaved } from "./saved.ts";

interface Feed {
  runs: ReadonlyMap<string, Run>;
  warnings: string[];
  loaded: boolean;
  /** Why the runs shown may be out of date. */
  error: string | null;
}

export const useFeed = create<Feed>(() => ({ runs: new Map(), warnings: [], loaded: false, error: null }));

/** Keeps `useFeed` current until the feed breaks. Call it again to retry. */
export async function followFeed(): Promise<void> {
  const runs = new Map<string, Run>();
  try {
    for await (const update of seam.feed(new AbortController().signal)) {
      for (const id of update.removed) runs.delete(id);
      for (const run of update.runs) {
        runs.set(run.id, run);
        if (run.status === "done") forgetSaved(run.uuid);
      }
      useFeed.setState({ runs: new Map(runs), warnings: update.warnings, loaded: true, error: null });
    }
    useFeed.setState({ error: "The window lost touch with the project." });
  } catch (error) {
    useFeed.setState({ loaded: true, error: messageOf(error) });
  }
}

/** Shows the runs of one task that an operation has just returned, which the feed may not have brought yet. */
export function showRuns(made: Run[]): void {
  const { runs } = useFeed.getState();
  useFeed.setState({ runs: new Map([...made.map((run) => [run.id, run] as const), ...runs]) });
  const [run, rival] = made;
  if (run) navigate(rival ? { screen: "compare", task: run.task } : { screen: "run", run: run.id });
}
