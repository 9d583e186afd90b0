import type { Envelope } from "../contract/events.ts";
import type { TraceEntry } from "../contract/operations.ts";
import type { RunFolder } from "../store/layout.ts";
import { LogReader } from "../store/log-reader.ts";

/** A run's tool calls, checks and setup commands, in the order they began. */
export async function traceOf(folder: RunFolder): Promise<TraceEntry[]> {
  const entries = new Map<string, TraceEntry>();
  /** By approval, the call that asked. */
  const askers = new Map<string, string>();
  /** By call. The wait for an answer is not the tool's time. */
  const answeredAt = new Map<string, string>();
  for await (const batch of new LogReader(folder).read()) {
    for (const envelope of batch) {
      const { at, event } = envelope;
      const call = "call" in event ? event.call : undefined;
      if (event.type === "approval_requested" && call) askers.set(event.approval, call);
      const asker = event.type === "approval_resolved" && askers.get(event.approval);
      if (asker) answeredAt.set(asker, at);
      const entry = call && advance(entries.get(call), envelope, answeredAt.get(call));
      if (entry) entries.set(call, entry);
    }
  }
  return [...entries.values()];
}

function advance(entry: TraceEntry | undefined, { at, event }: Envelope, answeredAt?: string): TraceEntry | undefined {
  const begun = { at: entry?.at ?? at, is_error: null, duration_ms: null, output_file: null };
  switch (event.type) {
    case "tool_called":
    case "tool_updated":
      return { call: event.call, ...begun, source: "tool", title: event.command ?? event.title };
    case "tool_returned": {
      const duration_ms = entry && !event.abandoned ? Date.parse(at) - Date.parse(answeredAt ?? entry.at) : null;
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
