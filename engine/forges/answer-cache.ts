import { z } from "zod";
import { systemCode } from "../contract/errors.ts";
import { ensureFile, readRecord } from "../system/files.ts";

const MOST = { entries: 500, chars: 4 * 2 ** 20 };

const Entry = z.object({
  /** An ETag, or any other text that changes whenever the answer does. */
  stamp: z.string(),
  value: z.unknown(),
});
type Entry = z.infer<typeof Entry>;

const Stored = z.object({ answers: z.array(z.tuple([z.string(), Entry])) });

/** Answers by their address. Those unused for longest go first. Losing any of them only costs a request. */
export class AnswerCache {
  readonly #file: string | undefined;
  #loaded: Map<string, Entry> | undefined;

  constructor(file: string | undefined) {
    this.#file = file;
  }

  get<Value>(address: string, schema: z.ZodType<Value>): { stamp: string; value: Value } | undefined {
    const entry = this.#entries.get(address);
    const parsed = schema.safeParse(entry?.value);
    if (!entry || !parsed.success) return undefined;
    this.#putLast(address, entry);
    return { stamp: entry.stamp, value: parsed.data };
  }

  set(address: string, entry: Entry): void {
    this.#putLast(address, entry);
    const kept: string[] = [];
    let chars = 0;
    for (const pair of [...this.#entries].toReversed()) {
      const text = JSON.stringify(pair);
      if (kept.length < MOST.entries && chars + text.length <= MOST.chars) {
        kept.push(text);
        chars += text.length;
      } else {
        this.#entries.delete(pair[0]);
      }
    }
    this.#withFile((file) => ensureFile(file, `{"answers":[${kept.toReversed().join(",")}]}`));
  }

  get #entries(): Map<string, Entry> {
    return (this.#loaded ??= new Map(this.#withFile((file) => readRecord(file, Stored))?.answers));
  }

  #putLast(address: string, entry: Entry): void {
    this.#entries.delete(address);
    this.#entries.set(address, entry);
  }

  #withFile<Result>(work: (file: string) => Result): Result | undefined {
    try {
      return this.#file === undefined ? undefined : work(this.#file);
    } catch (error) {
      if (systemCode(error) === undefined) throw error;
      return undefined;
    }
  }
}
