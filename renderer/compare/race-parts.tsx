// What other screens show of a race.
import { Columns3, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { openRivals, winnersOf } from "../../engine/contract/race.ts";
import type { Run } from "../../engine/contract/run.ts";
import { capitalized, listNames } from "../../engine/contract/wording.ts";
import { ActionButton } from "../run/action-button.tsx";
import { useRunAction } from "../run/actions.ts";
import { Card } from "../run/card.tsx";
import { hrefOf } from "../state/route.ts";
import { useEntrantName, useRunsOf } from "./race.ts";

export function EntrantBadge({ run }: { run: Run }): ReactNode {
  const race = useRunsOf(run.task);
  const name = useEntrantName(run, race);
  return (
    race.length > 1 && (
      <span className="badge entrant clip" title={name}>
        {name}
      </span>
    )
  );
}

export function CompareLink({ run }: { run: Run }): ReactNode {
  const action = useRunAction(run, "compare");
  return (
    action && (
      <a
        className="button"
        data-action={action.id}
        href={hrefOf({ screen: "compare", task: run.task })}
        title={capitalized(action.meaning)}
      >
        <Columns3 />
        {action.label}
      </a>
    )
  );
}

/** Offered for as long as a race has a winner and open runs, from whichever interface it was won. */
export function DiscardRivals({ task }: { task: number }): ReactNode {
  const race = useRunsOf(task);
  const [winner, ...later] = winnersOf(race);
  const open = openRivals(race);
  if (!winner || open.length === 0) return null;
  return (
    <Card title={`${winner.id} won the race`} tone="asking">
      <div className="row wrap">
        <p className="rivals-text dim">
          {later.length > 0 && `${listNames(later.map(({ id }) => id))} followed it. `}
          {listNames(open)} {open.length > 1 ? "are" : "is"} still open. A discarded run can be brought back.
        </p>
        <ActionButton run={winner} action="discard_rivals" look="primary" icon={Trash2} />
      </div>
    </Card>
  );
}
