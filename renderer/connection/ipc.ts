import type { Bridge, Reply, StreamRequest } from "../../engine/contract/desktop.ts";
import { VibeError } from "../../engine/contract/errors.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import type { Shell } from "./shell.ts";

/** The seam and the shell of a window of the desktop app. */
export function overIpc(bridge: Bridge): { seam: Seam; shell: Shell } {
  return {
    seam: {
      call: (name, input) => valueOf(bridge.call(name, input)),
      subscribe: (run, after, signal) => itemsOf(bridge, { stream: "run", run, after }, signal),
      feed: (signal) => itemsOf(bridge, { stream: "feed" }, signal),
      watch: (target, signal) => itemsOf(bridge, { stream: "screen", target }, signal),
    },
    shell: {
      call: (name, input) => valueOf(bridge.shell(name, input)),
      onSignal: (listener) => bridge.onSignal(listener),
    },
  };
}

async function valueOf<Value>(pending: Promise<Reply>): Promise<Value> {
  const reply = await pending;
  if ("error" in reply) throw VibeError.fromBody(reply.error);
  return reply.value as Value;
}

async function* itemsOf<Item>(bridge: Bridge, request: StreamRequest, signal: AbortSignal): AsyncGenerator<Item> {
  const stream = await valueOf<number>(bridge.openStream(request));
  const close = (): void => void bridge.closeStream(stream);
  signal.addEventListener("abort", close);
  try {
    while (!signal.aborted) {
      const json = await valueOf<string | null>(bridge.pull(stream));
      if (json === null || signal.aborted) return;
      yield JSON.parse(json) as Item;
    }
  } finally {
    signal.removeEventListener("abort", close);
    close();
  }
}
