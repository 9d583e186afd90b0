import { parentOf, type Row } from "../../engine/contract/timeline/rows.ts";

/** `depth` counts the subagents that it is inside, and `calls` those of the subagent that it began. */
export type NestedRow = Row & { depth?: number; calls?: number };

/** Puts each subagent's rows straight after the call that began it, and leaves them out while that is closed. */
export function nest(rows: Row[], isOpen: (row: Row) => boolean): NestedRow[] {
  if (!rows.some(parentOf)) return rows;
  const children = new Map<string | undefined, Row[]>([[undefined, []]]);
  for (const row of rows) {
    // A row whose call is not among these, as in the latest rows of a long run, stands by itself.
    (children.get(parentOf(row)) ?? children.get(undefined))?.push(row);
    if (row.type === "call") children.set(row.call, []);
  }
  const under = (call: string | undefined, depth: number): NestedRow[] =>
    (children.get(call) ?? []).flatMap((row) => {
      const own = row.type === "call" ? (children.get(row.call) ?? []) : [];
      if (own.length === 0 || row.type !== "call") return depth === 0 ? row : { ...row, depth };
      const calls = own.filter(({ type }) => type === "call").length;
      return [{ ...row, depth, calls }, ...(isOpen(row) ? under(row.call, depth + 1) : [])];
    });
  return under(undefined, 0);
}
