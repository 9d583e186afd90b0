import type { Envelope } from "../contract/events.ts";
import type { TraceEntry } from "../contract/operations.ts";
import type { RunFolder } from "../store/layout.ts";
import { LogReader } from "../store/log-reader.ts";

/** A run's tool calls, checks and setup commands, in the order they began. */
export async function traceOf(folder: RunFolder): Promise<TraceEntry[]> {
  const entries = new Map<string, TraceEntry>();
  for await (const batch of new LogReader(folder).read()) {
    for (const envelope of batch) {
      const call = "call" in envelope.event ? envelope.event.call : undefined;
      const entry = call && advance(entries.get(call), envelope);
      if (entry) entries.set(call, entry);
    }
  }
  return [...entries.values()];
}

function advance(entry: TraceEntry | undefined, { at, event }: Envelope): TraceEntry | undefined {
  const begun = { at: entry?.at ?? at, is_error: null, duration_ms: null, output_file: null };
  switch (event.type) {
    case "tool_called":
    case "tool_updated":
      return { call: event.call, ...begun, source: "tool", title: event.command ?? event.title };
    case "tool_returned": {
      const duration_ms = entry && !event.abandoned ? Date.parse(at) - Date.parse(entry.at) : null;
      return entry && { ...entry, is_error: event.is_error, duration_ms, output_file: event.output_file };
    }
    case "setup_started":
    case "validation_started":
      return {
        call: event.call,
        ...begun,
        source: event.type === "setup_started" ? "setup" : "check",
        title: event.command,
      };
    case "setup_finished":
    case "validation_finished": {
      const { call, command: title, passed, duration_ms, output_file } = event;
      const source = event.type === "setup_finished" ? "setup" : "check";
      return { call, at: begun.at, source, title, is_error: !passed, duration_ms, output_file };
    }
    default:
      return undefined;
  }
}
