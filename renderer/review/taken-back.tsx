import { Undo2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { refusalOf } from "../../engine/contract/decide.ts";
import { describeTaken } from "../../engine/contract/file-wording.ts";
import { whyOnlyShown } from "../../engine/contract/later.ts";
import type { Run } from "../../engine/contract/run.ts";
import { takeBacksOf, type TakeBack } from "../../engine/contract/stages/take-back.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { editScopeOf } from "./change-actions.tsx";

/** What the user has taken back, latest first. It is below the diff, so that its coming moves no line. */
export function TakenBack({ run }: { run: Run }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const [latest, ...earlier] = takeBacksOf(run).toReversed();
  if (!latest || run.status === "done") return null;
  return (
    <section className="taken-back" aria-label="Taken back">
      <ul aria-live="polite">
        <Entry run={run} made={latest}>
          {earlier.length > 0 && (
            <Button look="quiet" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
              {earlier.length} earlier
            </Button>
          )}
        </Entry>
        {showsAll && earlier.map((made) => <Entry key={made.take_back} run={run} made={made} />)}
      </ul>
    </section>
  );
}

function Entry({ run, made, children }: { run: Run; made: TakeBack; children?: ReactNode }): ReactNode {
  const undo = useAction(() => seam.call("putBack", { run: run.id, take_back: made.take_back }), editScopeOf(run));
  const what = revealHidden(describeTaken(made));
  const whyNot = whyOnlyShown(run) ?? refusalOf(run, "putBack")?.message;
  return (
    <li className="row">
      <Undo2 className="dim" />
      <span className="grow verbatim">You took back {what}</span>
      {children}
      <Button
        aria-label={`Undo taking back ${what}`}
        title={whyNot}
        disabled={whyNot !== undefined}
        busy={undo.pending}
        onClick={() => undo.run()}
      >
        Undo
      </Button>
    </li>
  );
}
