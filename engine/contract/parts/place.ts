// The folder or the pod that a run has on its runner.
import type { Run } from "../run.ts";
import { LOCAL, runnerOf } from "../runners.ts";
import { definePart, refusal, type Before } from "./part.ts";

const NOWHERE = { place: { where: null, waiting: null } };

export const place = definePart({
  name: "place",
  fields: ["place"],
  on: {
    place_awaited: ({ reason }) => ({ place: { where: null, waiting: reason } }),
    place_entered: ({ where }) => ({ place: { where, waiting: null } }),
    place_left: () => NOWHERE,
    place_lost: () => NOWHERE,
    paused: stopWaiting,
    interrupted: stopWaiting,
    run_finished: stopWaiting,
  },
  refuses: {
    handOver: (run) =>
      runnerOf(run.settings) !== LOCAL &&
      refusal(
        run,
        `works on the runner "${runnerOf(run.settings)}", and your terminal doesn't. Open its shell instead.`,
      ),
  },
});

function stopWaiting(_event: unknown, { run }: Before<object>): Pick<Run, "place"> {
  return { place: { ...run.place, waiting: null } };
}
