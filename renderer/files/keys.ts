import type { FileRow } from "./rows.ts";

const PAGE_ROWS = 15;

/** What a key does in the tree: it moves to a row, or acts on the active one. Undefined for any other key. */
export function answerTo(key: string, rows: readonly FileRow[], active: number): number | "activate" | undefined {
  const row = rows[active];
  const isOpen = row?.type === "entry" ? row.isOpen : undefined;
  const isStop = ({ type }: FileRow): boolean => type !== "note";
  const orStay = (index: number): number => (index < 0 ? active : index);
  const from = (start: number): number => orStay(rows.findIndex((each, index) => index >= start && isStop(each)));
  const upTo = (end: number, below = Infinity): number =>
    orStay(rows.findLastIndex((each, index) => index <= end && each.level < below && isStop(each)));
  switch (key) {
    case "ArrowDown":
      return from(active + 1);
    case "ArrowUp":
      return upTo(active - 1);
    case "PageDown":
      return upTo(active + PAGE_ROWS);
    case "PageUp":
      return from(active - PAGE_ROWS);
    case "Home":
      return from(0);
    case "End":
      return upTo(rows.length);
    case "ArrowRight":
      if (isOpen === false) return "activate";
      return (rows[from(active + 1)]?.level ?? 0) > (row?.level ?? 0) ? from(active + 1) : active;
    case "ArrowLeft":
      return isOpen ? "activate" : upTo(active - 1, row?.level);
    case "Enter":
    case " ":
      return "activate";
    default:
      return undefined;
  }
}
