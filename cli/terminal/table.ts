import { stripVTControlCharacters } from "node:util";

/** Lines up the columns. Text of unknown width, such as a title, belongs in the last one. */
export function table(rows: string[][]): string[] {
  const widthOf = (cell = ""): number => stripVTControlCharacters(cell).length;
  const widths = rows.reduce<number[]>(
    (widest, row) => row.map((cell, column) => Math.max(widthOf(cell), widest[column] ?? 0)),
    [],
  );
  return rows.map((row) =>
    row
      .map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - widthOf(cell)))
      .join("  ")
      .trimEnd(),
  );
}
