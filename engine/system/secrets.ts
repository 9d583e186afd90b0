import { createReadStream, createWriteStream, renameSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { onceFree } from "./when-free.ts";

/** Anything shorter is a placeholder, such as "none", and masking it would spoil ordinary text. */
const SHORTEST_CHARS = 8;

/** Texts that must not be stored or shown. */
export class Secrets {
  static readonly MASK = "[hidden]";
  /** Longest first, so that one that holds another is masked whole. */
  #values: string[] = [];

  constructor(values: string[] = []) {
    this.add(...values);
  }

  add(...values: string[]): void {
    const all = new Set([...this.#values, ...values.filter((value) => value.length >= SHORTEST_CHARS)]);
    this.#values = [...all].toSorted((first, second) => second.length - first.length);
  }

  mask(text: string): string {
    return this.#values.reduce((masked, value) => masked.replaceAll(value, Secrets.MASK), text);
  }

  /** Masks every string in JSON data. */
  maskValue<Value>(value: Value): Value {
    if (this.#values.length === 0 || value === undefined) return value;
    const json = JSON.stringify(value, (_key, inner: unknown) =>
      typeof inner === "string" ? this.mask(inner) : inner,
    );
    return JSON.parse(json) as Value;
  }

  /** For text that comes in pieces. `held` may be the start of a secret, and belongs before the next piece. */
  maskStart(text: string): { ready: string; held: string } {
    const masked = this.mask(text);
    let end = Math.max(0, masked.length - (this.#values[0]?.length ?? 0));
    while (end < masked.length && !this.#values.some((value) => value.startsWith(masked.slice(end)))) end += 1;
    return { ready: masked.slice(0, end), held: masked.slice(end) };
  }

  /** Every other byte stays as it is, text or not. */
  async maskFile(file: string): Promise<void> {
    if (this.#values.length === 0) return;
    const asBytes = new Secrets(this.#values.map((value) => Buffer.from(value).toString("latin1")));
    const draft = `${file}.masked`;
    await pipeline(
      createReadStream(file, "latin1"),
      async function* (pieces: AsyncIterable<string>) {
        let rest = "";
        for await (const piece of pieces) {
          const { ready, held } = asBytes.maskStart(rest + piece);
          rest = held;
          yield Buffer.from(ready, "latin1");
        }
        yield Buffer.from(rest, "latin1");
      },
      createWriteStream(draft),
    );
    await onceFree(5000, () => renameSync(draft, file));
  }
}
