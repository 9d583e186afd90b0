import { useState, type ReactNode } from "react";
import { turnCount } from "../../engine/contract/parts/session.ts";
import { isWorking, type Run } from "../../engine/contract/run.ts";
import { seam } from "../connection/bridge.ts";
import { useOperation } from "../connection/queries.ts";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Counts } from "../ui/marks.tsx";
import { Loaded } from "../ui/states.tsx";

export function RewindDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const query = useOperation("turns", { run: run.id }, { version: [run.uuid, run.head, turnCount(run)] });
  const [chosen, setChosen] = useState<number>();
  const stop = isWorking(run) ? "The agent is stopped. " : "";
  return (
    <FormDialog
      title={`Rewind ${run.id}`}
      detail={`${stop}The files go back to the end of the turn that you choose, and the agent is told. The later turns stay in this list, so you can return to them.`}
      action="Rewind"
      submit={async () => chosen !== undefined && seam.call("rewind", { run: run.id, turn: chosen })}
      canSubmit={chosen !== undefined}
      onClose={onClose}
    >
      <Loaded query={query} what="the turns">
        {(turns) => (
          <fieldset className="turns" aria-label="Turns">
            {turns.toReversed().map(({ turn, summary, changes, current }) => (
              <label key={turn} className="option">
                <input type="radio" name="turn" checked={turn === chosen} onChange={() => setChosen(turn)} />
                {turn > 0 && <span className="dim fixed">Turn {turn}</span>}
                <span className="grow clip" title={summary}>
                  {summary}
                </span>
                {current && <span className="badge">Now</span>}
                <Counts {...changes} />
              </label>
            ))}
          </fieldset>
        )}
      </Loaded>
    </FormDialog>
  );
}
