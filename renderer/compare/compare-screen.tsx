import { Play, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { actionsOf } from "../../engine/contract/actions.ts";
import { hasWon } from "../../engine/contract/race.ts";
import { isWorking, type Approval, type Run } from "../../engine/contract/run.ts";
import { gateWarnings } from "../../engine/contract/warnings.ts";
import { count } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { ActionButton } from "../run/action-button.tsx";
import { useMerge } from "../run/actions.ts";
import { hrefOf } from "../state/route.ts";
import { useFeed } from "../state/runs.ts";
import { Button } from "../ui/button.tsx";
import { Settling } from "../ui/settling.tsx";
import { Empty, Loading } from "../ui/states.tsx";
import { MEASURES } from "./measures.tsx";
import { DiscardRivals } from "./race-parts.tsx";
import { useEntrantName, useRunsOf } from "./race.ts";

export function CompareScreen({ task }: { task: number }): ReactNode {
  const race = useRunsOf(task);
  const isLoaded = useFeed(({ loaded }) => loaded);
  const drafts = race.filter((run) => actionsOf(run).some(({ id }) => id === "start"));
  const start = useAction(async () => {
    for (const { id } of drafts) await seam.call("start", { run: id });
  });
  const [first] = race;
  if (!isLoaded) return <Loading what="the race" />;
  if (!first)
    return (
      <Empty icon={SearchX} title="This project has no such task">
        Its files may have been removed. Choose a run from the list.
      </Empty>
    );

  const isDecided = race.some((run) => hasWon(run) || (run.phase === "merge" && isWorking(run)));
  const measures = MEASURES.filter(({ appliesTo }) => !appliesTo || race.some(appliesTo));
  return (
    <div className="page compare">
      <div className="stack">
        <header className="row wrap">
          <div className="grow">
            <h1 className="verbatim">{first.title}</h1>
            <p className="dim">
              Task {task} · {count(race.length, "run")}, side by side
            </p>
          </div>
          {drafts.length > 0 && !isDecided && (
            <Button look="primary" icon={Play} busy={start.pending} onClick={() => start.run()}>
              Start {count(drafts.length, "draft")}
            </Button>
          )}
        </header>
        <section className="comparison" aria-label="Comparison" tabIndex={0}>
          <table style={{ minWidth: 76 + race.length * 132 }}>
            <thead>
              <tr>
                <th scope="col">
                  <span className="visually-hidden">Run</span>
                </th>
                {race.map((run) => (
                  <Heading key={run.id} run={run} race={race} />
                ))}
              </tr>
            </thead>
            <tbody>
              {measures.map(({ name, Cell }) => (
                <tr key={name}>
                  <th scope="row">{name}</th>
                  {race.map((run) => (
                    <td key={run.id}>
                      <Cell run={run} />
                    </td>
                  ))}
                </tr>
              ))}
              <tr>
                <th scope="row">
                  <span className="visually-hidden">Actions</span>
                </th>
                {race.map((run) => (
                  <td key={run.id}>
                    <Actions run={run} isDecided={isDecided} />
                  </td>
                ))}
              </tr>
            </tbody>
          </table>
        </section>
        <DiscardRivals task={task} />
      </div>
    </div>
  );
}

function Heading({ run, race }: { run: Run; race: Run[] }): ReactNode {
  return (
    <th scope="col">
      <span className="dim">{run.id}</span> {useEntrantName(run, race)}
    </th>
  );
}

function Actions({ run, isDecided }: { run: Run; isDecided: boolean }): ReactNode {
  const gate = run.approvals.find(({ kind }) => kind === "merge");
  return (
    <div className="row wrap">
      {gate && !isDecided && (
        <Settling key={gate.id}>
          <MergeButton run={run} gate={gate} />
        </Settling>
      )}
      <a className="button" href={hrefOf({ screen: "run", run: run.id })}>
        Open {run.id}
      </a>
    </div>
  );
}

function MergeButton({ run, gate }: { run: Run; gate: Approval }): ReactNode {
  const merge = useMerge(run, gate.id, gateWarnings(gate));
  return (
    <ActionButton
      run={run}
      action="approve"
      look="primary"
      busy={merge.pending}
      title={`Merge into ${run.base}`}
      onClick={() => merge.run()}
    >
      {(label) => `${label} ${run.id}`}
    </ActionButton>
  );
}
