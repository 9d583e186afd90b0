import { VibeError } from "../contract/errors.ts";
import { FAILURE_EVENT, HEARTBEAT_MS } from "../contract/http.ts";
import { TIMED_OUT, within } from "../system/wakeup.ts";

const HEARTBEAT = ": heartbeat\n\n";
/** Sent at once, so that a client knows it is connected even if there is nothing to replay. */
const GREETING = "retry: 1000\n\n";

export function sseEvent(data: unknown, id?: number): string {
  return `${id === undefined ? "" : `id: ${id}\n`}data: ${JSON.stringify(data)}\n\n`;
}

/**
 * Sends one of the seam's streams as SSE. The source is read only when the socket has room, so a client that stops
 * reading holds one item in memory.
 */
export function eventStream<Item>(
  open: (signal: AbortSignal) => AsyncIterable<Item>,
  format: (item: Item) => string,
): Response {
  const closed = new AbortController();
  const items = open(closed.signal)[Symbol.asyncIterator]();
  let pending: Promise<IteratorResult<Item>> | undefined;

  async function nextText(): Promise<string | undefined> {
    const next = await within(HEARTBEAT_MS, (pending ??= items.next()));
    if (next === TIMED_OUT) return HEARTBEAT;
    pending = undefined;
    return next.done ? undefined : format(next.value);
  }

  const body = new ReadableStream<Uint8Array>(
    {
      start: (controller) => controller.enqueue(Buffer.from(GREETING)),
      async pull(controller) {
        const text = await nextText().catch((error: unknown) => {
          // An iterator that has thrown is done, so the next pull ends the stream.
          pending = undefined;
          return `event: ${FAILURE_EVENT}\n${sseEvent({ error: VibeError.from(error) })}`;
        });
        if (closed.signal.aborted) return;
        if (text === undefined) controller.close();
        else controller.enqueue(Buffer.from(text));
      },
      async cancel() {
        closed.abort();
        // A source that nobody is pulling is paused at a `yield`, where only this runs its clean-up.
        await items.return?.();
      },
    },
    { highWaterMark: 0 },
  );
  // nginx would otherwise hold events back until its buffer is full.
  return new Response(body, { headers: { "Content-Type": "text/event-stream", "X-Accel-Buffering": "no" } });
}
