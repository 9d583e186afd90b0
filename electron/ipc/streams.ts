import type { StreamRequest } from "../../engine/contract/desktop.ts";
import { VibeError } from "../../engine/contract/errors.ts";
import type { Seam } from "../../engine/contract/seam.ts";

/** Far above what a page needs. It stops one that leaks streams from using up the app's file watchers. */
const MAX_STREAMS = 64;

interface Stream {
  items: AsyncIterator<unknown>;
  controller: AbortController;
}

/** One window's open streams. Ids mean nothing in any other window. */
export class Streams {
  readonly #streams = new Map<number, Stream>();
  #lastId = 0;

  open(seam: Seam, request: StreamRequest): number {
    if (this.#streams.size >= MAX_STREAMS) {
      throw new VibeError("too_large", `This window has ${MAX_STREAMS} streams open. Reload it to close them.`);
    }
    const controller = new AbortController();
    const source = sourceOf(seam, request, controller.signal);
    this.#streams.set(++this.#lastId, { items: source[Symbol.asyncIterator](), controller });
    return this.#lastId;
  }

  /** The next item as JSON, or null if the stream has ended or was never this window's. */
  async pull(id: number): Promise<string | null> {
    try {
      const next = await this.#streams.get(id)?.items.next();
      if (next && !next.done) return JSON.stringify(next.value);
      this.close(id);
      return null;
    } catch (error) {
      this.close(id);
      throw error;
    }
  }

  close(id: number): void {
    const stream = this.#streams.get(id);
    this.#streams.delete(id);
    stream?.controller.abort();
    // A stream that nobody is pulling is paused at a `yield`, where only this runs its clean-up.
    stream?.items.return?.().catch(console.error);
  }

  closeAll(): void {
    for (const id of this.#streams.keys()) this.close(id);
  }
}

function sourceOf(seam: Seam, request: StreamRequest, signal: AbortSignal): AsyncIterable<unknown> {
  if (request.stream === "screen") return seam.watch(request.target, signal);
  return request.stream === "feed" ? seam.feed(signal) : seam.subscribe(request.run, request.after, signal);
}
