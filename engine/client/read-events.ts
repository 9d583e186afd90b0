import { createParser, type EventSourceMessage } from "eventsource-parser";
import { FAILURE_EVENT, HEARTBEAT_MS } from "../contract/http.ts";
import { errorIn, unreachable } from "./requests.ts";

/** A connection that has missed two heartbeats is taken for dead, as a tunnel's is after a laptop sleeps. */
const SILENCE_MS = HEARTBEAT_MS * 2.5;

/**
 * The data of one connection's events, in batches, read only as fast as they are taken. A heartbeat is an empty
 * batch, and an event that was cut short is never given. However the connection ends, this throws.
 */
export async function* readEvents<Data>(
  connect: (signal: AbortSignal) => Promise<Response>,
  signal: AbortSignal,
): AsyncGenerator<Data[], never> {
  const connection = new AbortController();
  const hangUp = (): void => connection.abort();
  const unlessSilent = <Result>(work: Promise<Result>): Promise<Result> => {
    const timer = setTimeout(hangUp, SILENCE_MS);
    return work.finally(() => clearTimeout(timer));
  };
  const arrived: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => arrived.push(message) });
  signal.addEventListener("abort", hangUp);
  try {
    const { body } = await unlessSilent(connect(connection.signal));
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    while (reader) {
      const { value } = await unlessSilent(reader.read()).catch((cause: unknown) => Promise.reject(unreachable(cause)));
      if (value === undefined) break;
      parser.feed(value);
      const messages = arrived.splice(0);
      yield messages.filter(({ event }) => event === undefined).map(({ data }) => JSON.parse(data) as Data);
      const failure = messages.find(({ event }) => event === FAILURE_EVENT);
      if (failure) throw errorIn(JSON.parse(failure.data));
    }
    throw unreachable();
  } finally {
    signal.removeEventListener("abort", hangUp);
    hangUp();
  }
}
