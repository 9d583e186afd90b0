import { ArrowDownToLine, ArrowUpToLine } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { count } from "../../engine/contract/wording.ts";
import { useAction } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import type { Expansion, Gap } from "./context-lines.ts";

const STEP_LINES = 20;
const ENDS = {
  top: { icon: ArrowDownToLine, label: "Show more lines below" },
  bottom: { icon: ArrowUpToLine, label: "Show more lines above" },
};

interface HunkBarProps {
  gap: Gap | undefined;
  expand: (expansion: Expansion) => Promise<void>;
  /** What can be done to the hunk below. */
  children: ReactNode;
}

export function HunkBar({ gap, expand, children }: HunkBarProps): ReactNode {
  const bar = useRef<HTMLDivElement>(null);
  const show = useAction(async (expansion: Expansion) => {
    // The last lines of a gap take its buttons away, and the keyboard's place with them.
    if (expansion.lines >= (gap?.hidden ?? 0)) bar.current?.closest("section")?.focus({ preventScroll: true });
    await expand(expansion);
  });
  return (
    <div ref={bar} className="hunk-bar row">
      <span className="row fixed">
        {gap?.ends.map((end) => {
          const { icon: Icon, label } = ENDS[end];
          // A `Button` would take a second quick click for a slip, and here it means more.
          return (
            <button
              key={end}
              type="button"
              className="button quiet icon"
              aria-label={label}
              title={label}
              onClick={() => show.run({ gap: gap.index, end, lines: STEP_LINES })}
            >
              <Icon />
            </button>
          );
        })}
      </span>
      {gap && (
        <Button look="quiet" onClick={() => show.run({ gap: gap.index, end: "top", lines: Infinity })}>
          {gap.hidden === undefined ? "Show the rest" : `Show ${count(gap.hidden, "unchanged line")}`}
        </Button>
      )}
      <span className="grow" />
      {children}
    </div>
  );
}
