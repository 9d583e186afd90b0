import type { TraceEntry } from "../contract/operations.ts";
import { Calls, type Call } from "../contract/timeline/calls.ts";
import type { RunFolder } from "../store/layout.ts";
import { LogReader } from "../store/log-reader.ts";

/** A run's tool calls, checks and setup commands, in the order they began. */
export async function traceOf(folder: RunFolder): Promise<TraceEntry[]> {
  const calls = new Calls();
  const entries = new Map<string, TraceEntry>();
  for await (const batch of new LogReader(folder).read()) {
    for (const envelope of batch) {
      const call = calls.add(envelope);
      if (call) entries.set(call.call, entryOf(call));
    }
  }
  return [...entries.values()];
}

function entryOf({ call, at, source, subject, state, durationMs, result }: Call): TraceEntry {
  return {
    call,
    at,
    source,
    title: subject,
    is_error: result?.isError ?? null,
    ...(state === "expected" && { is_expected: true }),
    duration_ms: durationMs ?? null,
    output_file: result?.outputFile ?? null,
  };
}
