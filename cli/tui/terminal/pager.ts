const CACHED_LINES = 1000;

type Wrap = (line: string, width: number) => string[];

/** A row of a wrapped line. It stays meaningful when the width changes. */
interface Place {
  line: number;
  row: number;
}

/** Scrolls through lines. It wraps only those in view, so a frame costs the same however many there are. */
export class Pager {
  readonly #wrap: Wrap;
  readonly #follows: boolean;
  readonly #wrapped = new Map<string, string[]>();
  #lines: readonly string[] = [];
  #width = 0;
  #height = 0;
  #top: Place | "end";

  /** @param follows Whether it starts at the end, and stays there as lines are added. */
  constructor(wrap: Wrap, follows = false) {
    this.#wrap = wrap;
    this.#follows = follows;
    this.#top = follows ? "end" : { line: 0, row: 0 };
  }

  get isAtStart(): boolean {
    const { line, row } = this.#place();
    return line === 0 && row === 0;
  }

  get isAtEnd(): boolean {
    return !isBefore(this.#place(), this.#lastPage());
  }

  /** Where the view is, such as `40%`. Empty if there is nothing to scroll to, or it is following. */
  get position(): string {
    if (this.isAtEnd) return this.#follows || this.isAtStart ? "" : "end";
    return `↓ ${Math.floor((100 * this.#place().line) / Math.max(1, this.#lastPage().line + 1))}%`;
  }

  /** The rows in view. Scrolling goes by the lines and the size that were last given here. */
  view(lines: readonly string[], width: number, height: number): string[] {
    if (width !== this.#width || this.#wrapped.size > CACHED_LINES) this.#wrapped.clear();
    this.#lines = lines;
    this.#width = width;
    this.#height = height;
    const { line, row } = this.#place();
    const rows: string[] = [];
    for (let index = line; index < lines.length && rows.length < row + height; index++) {
      rows.push(...this.#rowsOf(index));
    }
    return rows.slice(row, row + height);
  }

  /** Negative is up. An infinite number goes to the start or the end. */
  scroll(rows: number): void {
    const last = this.#lastPage();
    const limit = rows < 0 ? { line: 0, row: 0 } : last;
    const place = Number.isFinite(rows) ? this.#moved(this.#place(), rows) : limit;
    if (isBefore(place, last)) this.#top = place;
    else this.#top = this.#follows ? "end" : last;
  }

  page(pages: number): void {
    this.scroll(pages * Math.max(1, this.#height - 1));
  }

  /** Keeps the same text in view after lines were put before it. */
  shift(lines: number): void {
    if (this.#top !== "end") this.#top = { ...this.#top, line: this.#top.line + lines };
  }

  #place(): Place {
    const last = this.#lastPage();
    if (this.#top === "end" || !isBefore(this.#top, last)) return last;
    return { line: this.#top.line, row: Math.min(this.#top.row, this.#rowsOf(this.#top.line).length - 1) };
  }

  #lastPage(): Place {
    return this.#moved({ line: this.#lines.length, row: 0 }, -this.#height);
  }

  #moved(from: Place, rows: number): Place {
    let { line } = from;
    let row = from.row + rows;
    while (row < 0 && line > 0) row += this.#rowsOf(--line).length;
    while (line < this.#lines.length && row >= this.#rowsOf(line).length) row -= this.#rowsOf(line++).length;
    return { line, row: Math.max(0, row) };
  }

  #rowsOf(index: number): string[] {
    const line = this.#lines[index] ?? "";
    const rows = this.#wrapped.get(line) ?? this.#wrap(line, this.#width);
    this.#wrapped.set(line, rows);
    return rows;
  }
}

function isBefore(first: Place, second: Place): boolean {
  return first.line < second.line || (first.line === second.line && first.row < second.row);
}
