import { useState, type ReactNode } from "react";
import type { History, Totals } from "../../engine/contract/history.ts";
import { daysBetween, formatDay } from "./days.ts";
import { figureOf, OUTCOMES, RESULT_NAMES, resultsIn, type Measure } from "./measures.ts";

type Day = History["by_day"][number];

interface ChartProps {
  measure: Measure;
  total: Totals;
  days: Day[];
  agents: (Totals & { label: string })[];
  /** The days at the two ends of the axis. */
  span: { first: string; last: string };
}

/** One measure: its total, a column for each day and a bar for each agent. */
export function Chart({ measure, total, days, agents, span }: ChartProps): ReactNode {
  const [pointed, setPointed] = useState<Day>();
  const mostInDay = mostOf(measure, days);
  const mostByAgent = mostOf(measure, agents);
  const slots = daysBetween(span.first, span.last) + 1;
  const shown = pointed ?? total;
  const summary = days.map((day) => `${formatDay(day.day)}: ${figureOf(measure, day)}`).join("; ");
  return (
    <section className="chart stack" aria-label={measure.title}>
      <div>
        <h2 className="dim">
          {measure.title}
          {pointed && ` on ${formatDay(pointed.day)}`}
        </h2>
        <p className="figure">{figureOf(measure, shown)}</p>
      </div>
      <div>
        <small className="scale dim">{mostInDay > 0 && measure.format(mostInDay)}</small>
        {/* It is drawn with CSS, so it can't be an <img>. */}
        {/* oxlint-disable-next-line jsx-a11y/prefer-tag-over-role */}
        <div className="columns" role="img" aria-label={`${measure.title} by day. ${summary}`}>
          {days.map((day) => (
            <div
              key={day.day}
              className="slot"
              style={{ left: percent(daysBetween(span.first, day.day), slots), width: percent(1, slots) }}
              onPointerEnter={() => setPointed(day)}
              onPointerLeave={() => setPointed(undefined)}
            >
              <Bar measure={measure} totals={day} most={mostInDay} along="height" />
            </div>
          ))}
        </div>
        <small className="axis row dim">
          <span>{formatDay(span.first)}</span>
          <span>{formatDay(span.last)}</span>
        </small>
      </div>
      <ul className="bars" aria-label={`${measure.title} by agent`}>
        {agents.map((agent, index) => (
          <li key={index}>
            <span className="clip" title={agent.label}>
              {agent.label}
            </span>
            <Bar measure={measure} totals={agent} most={mostByAgent} along="width" />
            <span className="fixed dim">{figureOf(measure, agent)}</span>
          </li>
        ))}
      </ul>
      {measure === OUTCOMES && (
        <ul className="legend row wrap" aria-label="Results">
          {resultsIn(total).map(([result]) => (
            <li key={result} className="row">
              <span data-result={result} />
              {RESULT_NAMES[result]} <span className="dim fixed">{shown.results[result]}</span>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

interface BarProps {
  measure: Measure;
  totals: Totals;
  most: number;
  along: "width" | "height";
}

/** An unknown amount fills the scale with hatching, so that it is never read as a small one. */
function Bar({ measure, totals, most, along }: BarProps): ReactNode {
  const amount = measure.amountOf(totals);
  if (amount === null) return <div className="bar unknown" style={{ [along]: "100%" }} />;
  if (amount === 0) return <div />;
  return (
    <div className="bar" style={{ [along]: percent(amount, most) }}>
      {measure === OUTCOMES &&
        resultsIn(totals).map(([result, runs]) => <span key={result} data-result={result} style={{ flex: runs }} />)}
    </div>
  );
}

function mostOf(measure: Measure, groups: Totals[]): number {
  return Math.max(0, ...groups.map((totals) => measure.amountOf(totals) ?? 0));
}

function percent(part: number, whole: number): string {
  return `${(100 * part) / whole}%`;
}
