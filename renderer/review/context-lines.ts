// The unchanged lines around a file's hunks, and how many of them the user has asked to see.
import type { FileLines } from "../code/highlight.ts";
import type { DiffLine, Hunk } from "../code/patch.ts";

/** git gives this many unchanged lines after a hunk, unless the file ends first. */
const GIT_CONTEXT_LINES = 3;

/** The changed file, and for each gap how many lines are shown at its two ends. A gap has the index of the hunk below. */
export interface Context extends FileLines {
  shown: Record<number, { top: number; bottom: number } | undefined>;
}

export interface Expansion {
  gap: number;
  end: "top" | "bottom";
  lines: number;
}

/** Unchanged lines that aren't shown. */
export interface Gap {
  index: number;
  /** Below the last hunk, it is unknown until the file has been read. */
  hidden: number | undefined;
  /** The ends that touch a hunk. */
  ends: Expansion["end"][];
}

/** It stands for a gap, heads a hunk, or does both. `line` is the first that the hunk changes. */
export interface Bar {
  gap?: Gap;
  line?: number;
}

export interface Section {
  id: string;
  bar?: Bar;
  lines: DiffLine[];
}

export function withMoreShown(context: Context, { gap, end, lines }: Expansion): Context {
  const before = context.shown[gap] ?? { top: 0, bottom: 0 };
  return { ...context, shown: { ...context.shown, [gap]: { ...before, [end]: before[end] + lines } } };
}

/** The hunks, with the lines and the bars between them. */
export function sectionsOf(hunks: Hunk[], context: Context | undefined): Section[] {
  const sections = hunks.flatMap(({ skipped, lines }, index): Section[] => {
    const { top, bottom, hidden } = split(skipped, context?.shown[index]);
    const gap: Gap | undefined =
      hidden > 0 ? { index, hidden, ends: index > 0 ? ["top", "bottom"] : ["bottom"] } : undefined;
    const line = firstChangeIn(lines);
    return [
      { id: `top ${index}`, lines: linesNear(lines[0], -skipped, top, context) },
      {
        id: `gap ${index}`,
        bar: bottom > 0 ? gap && { gap } : { gap, line },
        lines: linesNear(lines[0], -bottom, bottom, context),
      },
      { id: `hunk ${index}`, bar: bottom > 0 ? { line } : undefined, lines },
    ];
  });
  return [...sections, ...sectionsBelow(hunks, context)];
}

function sectionsBelow(hunks: Hunk[], context: Context | undefined): Section[] {
  const index = hunks.length;
  const ending = hunks.at(-1)?.lines.slice(-GIT_CONTEXT_LINES) ?? [];
  const last = ending.at(-1);
  if (!last?.newNumber || last.unterminated || ending.some(({ kind }) => kind !== "context")) return [];
  const rest = context && split(context.lines.length - last.newNumber, context.shown[index]);
  const gap: Gap = { index, hidden: rest?.hidden, ends: ["top"] };
  return [
    { id: `top ${index}`, lines: linesNear(last, 1, rest?.top ?? 0, context) },
    { id: `gap ${index}`, bar: gap.hidden === 0 ? undefined : { gap }, lines: [] },
  ];
}

function split(size: number, shown = { top: 0, bottom: 0 }): { top: number; bottom: number; hidden: number } {
  const top = Math.min(shown.top, size);
  const bottom = Math.min(shown.bottom, size - top);
  return { top, bottom, hidden: size - top - bottom };
}

/** Unchanged lines that begin at a distance from one that is in a hunk. */
function linesNear(anchor: DiffLine | undefined, distance: number, length: number, context?: Context): DiffLine[] {
  if (!anchor || !context) return [];
  return Array.from({ length }, (_line, step): DiffLine => {
    const newNumber = (anchor.newNumber ?? 0) + distance + step;
    return {
      kind: "context",
      text: context.lines[newNumber - 1] ?? "",
      oldNumber: (anchor.oldNumber ?? 0) + distance + step,
      newNumber,
      isCrlf: anchor.isCrlf,
      tokens: () => context.tokensAt(newNumber - 1),
    };
  });
}

/** A line of the changed file. For lines that are only removed, it is the one after them, or else the one before. */
function firstChangeIn(lines: DiffLine[]): number {
  const start = lines.findIndex(({ kind }) => kind !== "context");
  const nearest = lines.slice(start).find(({ newNumber }) => newNumber !== null) ?? lines[start - 1];
  return nearest?.newNumber ?? 1;
}
