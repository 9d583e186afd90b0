import { useState, type ReactNode } from "react";
import { rewindForm } from "../../engine/contract/forms.ts";
import { turnCount } from "../../engine/contract/parts/session.ts";
import type { Run } from "../../engine/contract/run.ts";
import { listNames, revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useOperation } from "../connection/queries.ts";
import { FormDialog } from "../ui/form-dialog.tsx";
import { Counts } from "../ui/marks.tsx";
import { Loaded, Notice } from "../ui/states.tsx";

export function RewindDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const query = useOperation(
    "turns",
    { run: run.id },
    { version: [run.uuid, run.head, turnCount(run), run.status], isExact: true },
  );
  const [chosen, setChosen] = useState<number>();
  const lost = query.data?.find(({ turn }) => turn === chosen)?.hand_edits;
  return (
    <FormDialog
      {...rewindForm(run)}
      // Here, "Go back" would pass for a yes.
      dismissal="Leave as it is"
      submit={async () => chosen !== undefined && seam.call("rewind", { run: run.id, turn: chosen })}
      canSubmit={lost !== undefined}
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
      {lost && lost.length > 0 && (
        <Notice>
          This takes away your own edits to {revealHidden(listNames(lost))}. They are kept under a git ref, which the
          run then names.
        </Notice>
      )}
    </FormDialog>
  );
}
