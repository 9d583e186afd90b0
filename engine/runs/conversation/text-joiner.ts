import { startOf } from "../../contract/wording.ts";

const INTERVAL_MS = 50;
/** JSON spends six bytes on a character at worst, so this many always fit in an event. */
const PIECE_CHARS = 10_000;

type TextKind = "agent_text" | "agent_thought";

/** Joins an agent's chunks: the first goes out at once, and then at most one piece in each interval. */
export class TextJoiner {
  readonly #emit: (kind: TextKind, text: string) => void;
  #kind: TextKind = "agent_text";
  #text = "";
  #timer: NodeJS.Timeout | undefined;

  constructor(emit: (kind: TextKind, text: string) => void) {
    this.#emit = emit;
  }

  add(kind: TextKind, text: string): void {
    if (kind !== this.#kind) this.flush();
    this.#kind = kind;
    this.#text += text;
    if (!this.#timer) this.#tick();
  }

  /** Call before logging anything else, so that the order of events is the order in which things happened. */
  flush(): void {
    while (this.#text) {
      const piece = startOf(this.#text, PIECE_CHARS);
      this.#text = this.#text.slice(piece.length);
      this.#emit(this.#kind, piece);
    }
  }

  stop(): void {
    this.flush();
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #tick(): void {
    this.#timer = this.#text ? setTimeout(() => this.#tick(), INTERVAL_MS) : undefined;
    this.flush();
  }
}
