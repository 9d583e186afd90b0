// What other screens show of a race.
import { Columns3, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { count, listNames } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { Card } from "../run/card.tsx";
import { useCommand } from "../state/commands.ts";
import { hrefOf, navigate } from "../state/route.ts";
import { Button } from "../ui/button.tsx";
import { hasWon, useEntrantName, useRunsOf } from "./race.ts";
import "./compare.css";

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

export function CompareLink({ run: { task } }: { run: Run }): ReactNode {
  const size = useRunsOf(task).length;
  const route = { screen: "compare", task } as const;
  useCommand("compare", "Compare the runs of this race", size > 1 && (() => navigate(route)));
  return (
    size > 1 && (
      <a className="button" href={hrefOf(route)} title={`Compare the ${size} runs of this race`}>
        <Columns3 />
        Compare
      </a>
    )
  );
}

/** Offered for as long as a race has a winner and open runs, from whichever interface it was won. */
export function DiscardRivals({ task }: { task: number }): ReactNode {
  const race = useRunsOf(task);
  const winner = race.find(hasWon);
  const open = race.filter(({ status }) => status !== "done").map(({ id }) => id);
  const discard = useAction(async () => {
    for (const run of open) await seam.call("discard", { run });
  });
  if (!winner || open.length === 0) return null;
  return (
    <Card title={`${winner.id} won the race`} tone="asking">
      <div className="row wrap">
        <p className="rivals-text dim">
          {listNames(open)} {open.length > 1 ? "are" : "is"} still open. A discarded run can be brought back.
        </p>
        <Button look="primary" icon={Trash2} busy={discard.pending} onClick={() => discard.run()}>
          Discard {open.length > 1 ? count(open.length, "run") : open[0]}
        </Button>
      </div>
    </Card>
  );
}
