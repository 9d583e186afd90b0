import { startOf } from "../contract/wording.ts";
import type { Secrets } from "../system/secrets.ts";

const INTERVAL_MS = 50;
/** JSON spends six bytes on a character at worst, so this many always fit in an event. */
const PIECE_CHARS = 10_000;

export type TextKind = "agent_text" | "agent_thought";

/** Joins an agent's chunks: the first goes out at once, and then at most one piece in each interval. */
export class TextJoiner {
  readonly #emit: (kind: TextKind, text: string) => void;
  readonly #secrets: Secrets;
  #kind: TextKind = "agent_text";
  #text = "";
  #timer: NodeJS.Timeout | undefined;

  constructor(secrets: Secrets, emit: (kind: TextKind, text: string) => void) {
    this.#secrets = secrets;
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
    this.#send({ ready: this.#secrets.mask(this.#text), held: "" });
  }

  stop(): void {
    this.flush();
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  /** A key can be split between chunks, so what may be the start of one waits for the next. */
  #tick(): void {
    const text = this.#secrets.maskStart(this.#text);
    this.#timer = text.ready ? setTimeout(() => this.#tick(), INTERVAL_MS) : undefined;
    this.#send(text);
  }

  #send({ ready, held }: { ready: string; held: string }): void {
    this.#text = held;
    for (let rest = ready; rest;) {
      const piece = startOf(rest, PIECE_CHARS);
      rest = rest.slice(piece.length);
      this.#emit(this.#kind, piece);
    }
  }
}
