import { Fragment, type ReactNode } from "react";
import type { Column, Step } from "./layout.ts";

export const GAP_WIDTH = 36;

interface GraphProps<Item> {
  label: string;
  layout: { columns: Column<Item>[]; height: number };
  boxHeight: number;
  /** The lines are only a picture, so a box or its list must also say what it waits for. */
  children: (item: Item) => ReactNode;
}

export function Graph<Item extends Step>({ label, layout, boxHeight, children }: GraphProps<Item>): ReactNode {
  const { columns, height } = layout;
  return (
    <section ref={showStart} className="graph" aria-label={label}>
      {columns.map(({ boxes, lanes, links }, index) => (
        <Fragment key={index}>
          {index > 0 && (
            <svg width={GAP_WIDTH} height={height} aria-hidden>
              <path d={links.map(curveOf).join(" ")} />
            </svg>
          )}
          <div className="graph-column" style={{ height }}>
            {lanes.map((y) => (
              <div key={y} className="lane" style={{ top: y }} />
            ))}
            <ul aria-label={`Step ${index + 1}`}>
              {boxes.map(({ item, y }) => (
                <li key={item.id} style={{ top: y - boxHeight / 2, height: boxHeight }}>
                  {children(item)}
                </li>
              ))}
            </ul>
          </div>
        </Fragment>
      ))}
    </section>
  );
}

/** The top left corner of a tall graph can be empty. */
function showStart(graph: HTMLElement | null): void {
  const first = graph?.querySelector("li");
  if (graph && first) graph.scrollTop = first.offsetTop - 2 * first.offsetHeight;
}

function curveOf({ from, to }: { from: number; to: number }): string {
  return `M0 ${from} C${GAP_WIDTH / 2} ${from} ${GAP_WIDTH / 2} ${to} ${GAP_WIDTH} ${to}`;
}
