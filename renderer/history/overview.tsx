import { Bot, Calendar, ChartColumn, Table2 } from "lucide-react";
import type { ReactNode } from "react";
import type { History } from "../../engine/contract/history.ts";
import { useAgentNames, useOperation } from "../connection/queries.ts";
import { useFeed } from "../state/runs.ts";
import { useSaved } from "../state/saved.ts";
import { Button } from "../ui/button.tsx";
import { Choice } from "../ui/choice.tsx";
import { Empty, Loaded, Notice } from "../ui/states.tsx";
import { Chart } from "./chart.tsx";
import { addDays, formatDay, TIME_ZONE, today } from "./days.ts";
import { measuresOf } from "./measures.ts";
import { TotalsTable } from "./totals-table.tsx";

const PERIODS = [
  ...["7", "30", "90"].map((days) => ({ value: days, label: `Last ${days} days` })),
  { value: "", label: "All time" },
];

export function Overview(): ReactNode {
  const [period, setPeriod] = useSaved("history/period", "30");
  const [agent, setAgent] = useSaved("history/agent", "");
  const [isTable, setTable] = useSaved("history/table", false);
  const runs = [...useFeed((feed) => feed.runs).values()];
  const nameOf = useAgentNames();
  const ids = new Set(runs.flatMap((run) => [run, ...run.shares].map((worker) => worker.agent)));
  const agents = [...ids].map((id) => ({ value: id, label: nameOf(id) }));

  const since = period ? addDays(today(), 1 - Number(period)) : undefined;
  const version = runs.map(({ status, outcome }) => outcome ?? status).join();
  const query = useOperation("history", { since, agent: agent || undefined, time_zone: TIME_ZONE }, { version });
  return (
    <>
      <div className="filters row wrap">
        <Choice label="Period" icon={Calendar} value={period} options={PERIODS} onChange={setPeriod} />
        <Choice
          label="Agent"
          icon={Bot}
          value={agent}
          options={[{ value: "", label: "All agents" }, ...agents]}
          onChange={setAgent}
        />
        <span className="grow" />
        <Button look="quiet" icon={isTable ? ChartColumn : Table2} onClick={() => setTable(!isTable)}>
          {isTable ? "Show charts" : "Show tables"}
        </Button>
      </div>
      <Loaded query={query} what="the history">
        {(history) => (
          <>
            {history.warnings.length > 0 && <Notice>{history.warnings.join("\n")}</Notice>}
            {history.runs.length > 0 ? (
              <Figures history={history} since={since} isTable={isTable} nameOf={nameOf} />
            ) : (
              <Empty icon={ChartColumn} title="No runs to count">
                {runs.some(({ status }) => status !== "draft")
                  ? "Choose a longer period, or another agent."
                  : "Once a task has run, its outcome, time, tokens and cost are here."}
              </Empty>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

interface FiguresProps {
  history: History;
  since: string | undefined;
  isTable: boolean;
  nameOf: (agent: string) => string;
}

function Figures({ history, since, isTable, nameOf }: FiguresProps): ReactNode {
  const { total, by_day: days } = history;
  const measures = measuresOf(total);
  const agents = history.by_agent.map((totals) => ({ ...totals, label: nameOf(totals.agent) }));
  // A run can be dated after today, by another computer's clock.
  const ends = [since ?? addDays(today(), -6), today(), ...days.map(({ day }) => day)].toSorted();
  const span = { first: ends[0] ?? today(), last: ends.at(-1) ?? today() };
  return (
    <>
      {isTable ? (
        <>
          <TotalsTable group="Agent" rows={agents} total={total} />
          <TotalsTable
            group="Day"
            rows={days.map((day) => ({ ...day, label: formatDay(day.day) })).toReversed()}
            total={total}
          />
        </>
      ) : (
        <div className="charts">
          {measures.map((measure) => (
            <Chart key={measure.title} measure={measure} total={total} days={days} agents={agents} span={span} />
          ))}
        </div>
      )}
      {(total.tokens_incomplete || total.costs_incomplete) && (
        <small className="dim">
          Nothing is estimated. What no agent reported is unknown{isTable ? "" : " and hatched"}, and ≥ marks a sum that
          lacks some runs.
        </small>
      )}
    </>
  );
}
