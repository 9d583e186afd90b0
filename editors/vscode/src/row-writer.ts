import type { Envelope } from "../../../engine/contract/events.ts";
import { isSettled, detailOf, markOf, wordsOf, type Row } from "../../../engine/contract/timeline/rows.ts";
import { Timeline } from "../../../engine/contract/timeline/timeline.ts";
import { describeFinding, revealHidden } from "../../../engine/contract/wording.ts";

/** A run's timeline as plain text that only grows: the agent's text as it comes, and other rows once they settle. */
export class RowWriter {
  readonly #timeline = new Timeline("editor");
  #wasText: boolean | undefined;

  /** What the event adds. */
  textOf(envelope: Envelope): string {
    const rows = this.#timeline.add(envelope).filter(isSettled);
    return revealHidden(rows.map((row) => this.#draw(row)).join(""));
  }

  #draw(row: Row): string {
    const wasText = this.#wasText;
    this.#wasText = row.type === "text";
    if (row.type === "text") return (row.continues ? "" : wasText ? "\n\n" : "\n") + row.text;
    const gap = wasText === false ? "" : wasText ? "\n\n" : "\n";
    return (
      gap +
      linesOf(row)
        .map((line) => `  ${line}\n`)
        .join("")
    );
  }
}

function linesOf(row: Row): string[] {
  const words = wordsOf(row).trim().split(/\r?\n/);
  if (row.type === "message") return [...(row.caption ? [row.caption] : []), ...words.map((line) => `› ${line}`)];
  const details = detailsOf(row).flatMap((detail) => (detail ? detail.trim().split(/\r?\n/) : []));
  return [`${markOf(row)} ${words.join(" ")}`, ...details.map((line) => `  ${line}`)];
}

function detailsOf(row: Row): (string | undefined)[] {
  if (row.type === "review") return [row.summary, ...row.findings.map((finding) => `- ${describeFinding(finding)}`)];
  return row.type === "note" ? [detailOf(row)] : [];
}
