import { SerializeAddon } from "@xterm/addon-serialize/lib/addon-serialize.mjs";
import { Unicode11Addon } from "@xterm/addon-unicode11/lib/addon-unicode11.mjs";
import { Terminal } from "@xterm/headless/lib-headless/xterm-headless.mjs";
import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../../contract/limits.ts";
import type { ScreenUpdate, TerminalSize } from "../../contract/services.ts";
import { Wakeup } from "../../system/wakeup.ts";

/** A viewer that is further behind than this is given the screen as it is now. */
const BACKLOG_CHARS = 128 * 1024;
/** After a larger update a viewer waits a moment, so that a flood costs it a few screens a second and no more. */
const BULK_CHARS = 8 * 1024;
const PACE_MS = 50;
const IDLE_MS = 60_000;
/** Whether the cursor shows, and how the mouse is reported. The serializer leaves both out. */
const UNSERIALIZED_MODES = [25, 1006];

/** What a terminal shows, kept in memory of a fixed size, for any number of viewers that come and go. */
export class Screen {
  readonly #terminal: Terminal;
  readonly #serializer = new SerializeAddon();
  readonly #modes = new Map<number, string>();
  readonly #viewers = new Set<Wakeup>();
  readonly #backlog: ScreenUpdate[] = [];
  #backlogChars = 0;
  /** How many updates there have been. */
  #count = 0;
  #hasEnded = false;

  /** @param answer Is given the replies to a program's questions, which so get exactly one, viewed or not. */
  constructor({ columns: cols, rows }: TerminalSize, answer: (text: string) => void) {
    const terminal = new Terminal({ cols, rows, scrollback: LIMITS.scrollbackLines, allowProposedApi: true });
    terminal.loadAddon(this.#serializer);
    terminal.loadAddon(new Unicode11Addon());
    terminal.unicode.activeVersion = "11";
    terminal.onData(answer);
    for (const final of ["h", "l"]) {
      terminal.parser.registerCsiHandler({ prefix: "?", final }, (modes) => {
        for (const mode of UNSERIALIZED_MODES)
          if (modes.includes(mode)) this.#modes.set(mode, `\u001b[?${mode}${final}`);
        return false;
      });
    }
    this.#terminal = terminal;
  }

  /** Resolves once the text is on the screen. */
  write(text: string): Promise<void> {
    return new Promise((resolve) => {
      this.#terminal.write(text, () => resolve(this.#add({ text })));
    });
  }

  resize(size: TerminalSize): void {
    this.#terminal.resize(size.columns, size.rows);
    this.#add({ size, text: "" });
  }

  /** Each viewer's stream ends once it has had all that was written. */
  async end(): Promise<void> {
    await this.write("");
    this.#hasEnded = true;
    for (const viewer of this.#viewers) viewer.ring();
  }

  async *watch(signal: AbortSignal): AsyncGenerator<ScreenUpdate> {
    const wakeup = new Wakeup();
    this.#viewers.add(wakeup);
    try {
      let seen = this.#count;
      let lacksScrollback = false;
      yield this.#snapshot(LIMITS.scrollbackLines);
      while (!signal.aborted) {
        const unseen = this.#count - seen;
        const isBehind = unseen > this.#backlog.length;
        if (isBehind || lacksScrollback) {
          // The scrollback is worth its cost only once the flood is over.
          lacksScrollback = isBehind;
          seen = this.#count;
          yield this.#snapshot(isBehind ? 0 : LIMITS.scrollbackLines);
          if (isBehind) await sleep(2 * PACE_MS);
        } else if (unseen > 0) {
          const updates = leadingBatch(this.#backlog.slice(-unseen));
          const text = updates.map((update) => update.text).join("");
          seen += updates.length;
          yield { size: updates[0]?.size, text };
          if (text.length > BULK_CHARS) await sleep(PACE_MS);
        } else if (this.#hasEnded) {
          return;
        } else {
          await wakeup.sleep(IDLE_MS, signal);
        }
      }
    } finally {
      this.#viewers.delete(wakeup);
    }
  }

  #add(update: ScreenUpdate): void {
    this.#backlog.push(update);
    this.#count += 1;
    // Even an empty update takes room.
    this.#backlogChars += update.text.length + 1;
    while (this.#backlogChars > BACKLOG_CHARS) this.#backlogChars -= (this.#backlog.shift()?.text.length ?? 0) + 1;
    for (const viewer of this.#viewers) viewer.ring();
  }

  #snapshot(scrollback: number): ScreenUpdate {
    const { cols: columns, rows } = this.#terminal;
    const text = this.#serializer.serialize({ scrollback }) + [...this.#modes.values()].join("");
    return { reset: true, size: { columns, rows }, text };
  }
}

/** The updates that can be sent as one: those before the next change of size. */
function leadingBatch(updates: ScreenUpdate[]): ScreenUpdate[] {
  const end = updates.findIndex(({ size }, index) => index > 0 && size);
  return end < 0 ? updates : updates.slice(0, end);
}
