import type { Envelope } from "../../engine/contract/events.ts";
import type { Run } from "../../engine/contract/run.ts";
import { isSpeech, type Row, type SpeechRow } from "../../engine/contract/timeline/rows.ts";
import { Timeline } from "../../engine/contract/timeline/timeline.ts";
import { isDesktop } from "../connection/bridge.ts";
import { splitMarkdown } from "./split-markdown.ts";

/** A run's timeline as the list draws it: each row as it now is, and a long reply in several. A key is an index. */
export class RowList {
  readonly #timeline = new Timeline(isDesktop ? "window" : "browser");
  readonly #rows: Row[] = [];
  /** By the timeline's own key. */
  readonly #indexes: number[] = [];

  /** The rows of a run's latest events alone. */
  static ofLatest(latest: Envelope[], run: Run): RowList {
    const list = new RowList();
    list.#timeline.joinAt(latest, run);
    for (const envelope of latest) list.add(envelope);
    return list;
  }

  snapshot(): Row[] {
    return [...this.#rows];
  }

  add(envelope: Envelope): void {
    for (const row of this.#timeline.add(envelope)) {
      const index = (this.#indexes[row.key] ??= this.#rows.length);
      if (isSpeech(row)) this.#stream(row);
      else this.#rows[index] = { ...row, key: index };
    }
  }

  #stream({ type, text, continues, parent }: SpeechRow): void {
    const last = continues ? this.#rows.pop() : undefined;
    const whole = last && isSpeech(last) ? last.text + text : text;
    for (const piece of type === "text" ? splitMarkdown(whole) : [whole]) {
      this.#rows.push({ type, text: piece, parent, continues: false, key: this.#rows.length });
    }
  }
}
