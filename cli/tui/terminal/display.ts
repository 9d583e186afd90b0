import escapes from "ansi-escapes";

/** Without wrapping, a row that the terminal measures wider than Vibe does can't spill into the next. */
const NO_WRAP = { on: "\x1b[?7l", off: "\x1b[?7h" };
const MARKED_PASTE = { on: "\x1b[?2004h", off: "\x1b[?2004l" };
const RESET_STYLE = "\x1b[0m";

export interface Size {
  width: number;
  height: number;
}

/** The terminal's alternate screen, in raw mode, until `close`. */
export class Display {
  #rows: string[] = [];
  #isOpen = true;

  constructor() {
    process.stdin.setRawMode(true);
    process.stdout.write(escapes.enterAlternativeScreen + escapes.cursorHide + NO_WRAP.on + MARKED_PASTE.on);
  }

  /** Some pseudo-terminals report a size of zero. */
  get size(): Size {
    return { width: process.stdout.columns || 80, height: process.stdout.rows || 24 };
  }

  /** Writes the rows that differ from those on the screen. They must be printable, apart from styles. */
  draw(rows: string[]): void {
    const changes = rows.map((row, index) =>
      row === this.#rows[index] ? "" : escapes.cursorTo(0, index) + escapes.eraseLine + row + RESET_STYLE,
    );
    this.#rows = rows;
    if (this.#isOpen && changes.some(Boolean)) process.stdout.write(escapes.synchronizedOutput(changes.join("")));
  }

  /** Makes the next `draw` write every row. */
  forget(): void {
    this.#rows = [];
  }

  close(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    process.stdout.write(MARKED_PASTE.off + NO_WRAP.off + escapes.cursorShow + escapes.exitAlternativeScreen);
    process.stdin.setRawMode(false).pause();
  }
}
