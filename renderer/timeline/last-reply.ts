import type { Row } from "../../engine/contract/timeline/rows.ts";

/** A long reply is several rows, one after the other. */
export function withoutLastReply(rows: Row[]): Row[] {
  const last = rows.findLastIndex(({ type }) => type === "text");
  const before = rows.findLastIndex(({ type }, index) => index < last && type !== "text");
  return rows.toSpliced(before + 1, last - before);
}
