import type { ReactNode } from "react";
import type { Totals } from "../../engine/contract/history.ts";
import { describeResults, figureOf, measuresOf, OUTCOMES } from "./measures.ts";

interface TotalsTableProps {
  group: "Agent" | "Day";
  rows: (Totals & { label: string })[];
  total: Totals;
}

export function TotalsTable({ group, rows, total }: TotalsTableProps): ReactNode {
  const title = `By ${group.toLowerCase()}`;
  const measures = measuresOf(total).filter((measure) => measure !== OUTCOMES);
  const cellsOf = (label: string, totals: Totals): ReactNode => (
    <>
      <th scope="row">{label}</th>
      <td className="words">{describeResults(totals)}</td>
      <td>{totals.runs}</td>
      {measures.map((measure) => (
        <td key={measure.title} className={measure.amountOf(totals) === null ? "dim" : undefined}>
          {figureOf(measure, totals, measure.formatExactly)}
        </td>
      ))}
    </>
  );
  return (
    <section className="figures" aria-label={title} tabIndex={0}>
      <table aria-label={title}>
        <thead>
          <tr>
            <th scope="col">{group}</th>
            <th scope="col" className="words">
              Outcomes
            </th>
            <th scope="col">Runs</th>
            {measures.map((measure) => (
              <th key={measure.title} scope="col">
                {measure.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index}>{cellsOf(row.label, row)}</tr>
          ))}
        </tbody>
        <tfoot>
          <tr>{cellsOf("Total", total)}</tr>
        </tfoot>
      </table>
    </section>
  );
}
