import type { Envelope, ToolDetails } from "../events.ts";
import type { Changes, StoredImage } from "../values.ts";

/** A tool call, or a command that Vibe runs, as far as the log has told of it. */
export interface Call {
  call: string;
  source: "tool" | "check" | "setup" | "teardown" | "trial";
  /** Of a trial: whether the base has the change's tests. */
  withTests?: boolean;
  /** The call that began the subagent which made this one. */
  parent?: string;
  /** ACP's kind of tool. */
  toolKind?: string;
  /** The command, or else the tool's title. */
  subject: string;
  isCommand: boolean;
  changes?: Changes;
  /** The event that holds the tool's latest details. */
  detailsSeq?: number;
  at: string;
  /** `expected` is the failure of a change's tests on the base, which is no bad news. */
  state: "running" | "passed" | "failed" | "expected" | "abandoned";
  durationMs?: number;
  exitCode?: number;
  images?: StoredImage[];
  /** Missing until the log has its end. A call whose run stopped under it never gets one. */
  result?: { isError: boolean; preview: string; outputFile: string };
}

/** Follows the calls that are under way, and forgets each when it ends. */
export class Calls {
  readonly #open = new Map<string, Call>();
  /** By approval, the call that asked. */
  readonly #askers = new Map<string, string>();
  /** By call. The wait for an answer is not the tool's time. */
  readonly #answeredAt = new Map<string, string>();

  /** The last to begin of those that haven't ended. */
  get latest(): Call | undefined {
    return [...this.#open.values()].at(-1);
  }

  /** The call that the event begins, changes, answers or ends, if any. */
  add(envelope: Envelope): Call | undefined {
    const call = this.#after(envelope);
    if (call?.state === "running") this.#open.set(call.call, call);
    else if (call) this.#forget(call);
    return call;
  }

  /** Ends the calls that were under way when their run stopped, or only those of these sources. */
  abandon(sources?: Call["source"][]): Call[] {
    const calls = [...this.#open.values()].filter(({ source }) => sources?.includes(source) ?? true);
    for (const call of calls) this.#forget(call);
    return calls.map((call) => ({ ...call, state: "abandoned" }));
  }

  #forget({ call }: Call): void {
    this.#open.delete(call);
    this.#answeredAt.delete(call);
  }

  #after({ seq, at, event }: Envelope): Call | undefined {
    switch (event.type) {
      case "tool_called":
        return {
          call: event.call,
          parent: event.parent,
          source: "tool",
          at,
          state: "running",
          ...detailsOf(event, seq),
        };
      case "tool_updated": {
        const open = this.#open.get(event.call);
        return open && { ...open, ...detailsOf(event, seq) };
      }
      case "tool_returned": {
        const open = this.#open.get(event.call);
        if (!open) return undefined;
        const result = { isError: event.is_error, preview: event.preview, outputFile: event.output_file };
        if (event.abandoned) return { ...open, state: "abandoned", result };
        const durationMs = Date.parse(at) - Date.parse(this.#answeredAt.get(event.call) ?? open.at);
        return {
          ...open,
          state: event.is_error ? "failed" : "passed",
          durationMs,
          exitCode: event.exit_code,
          images: event.images,
          result,
        };
      }
      case "setup_started":
      case "validation_started":
      case "teardown_started":
      case "trial_started":
        return commandCall(event, at);
      case "setup_finished":
      case "validation_finished":
      case "teardown_finished":
      case "trial_finished":
        // A commit hook that refuses a landing has an end and no start.
        return {
          ...commandCall(event, this.#open.get(event.call)?.at ?? at),
          state: endOf(event),
          durationMs: event.duration_ms,
          exitCode: event.exit_code ?? undefined,
          result: { isError: !event.passed, preview: event.preview, outputFile: event.output_file },
        };
      case "approval_requested":
        if (event.call) this.#askers.set(event.approval, event.call);
        return undefined;
      case "approval_resolved": {
        const asker = this.#open.get(this.#askers.get(event.approval) ?? "");
        this.#askers.delete(event.approval);
        if (asker) this.#answeredAt.set(asker.call, at);
        return asker;
      }
      default:
        return undefined;
    }
  }
}

function detailsOf(
  { tool_kind: toolKind, title, command, changes }: ToolDetails,
  detailsSeq: number,
): Pick<Call, "toolKind" | "subject" | "isCommand" | "changes" | "detailsSeq"> {
  return { toolKind, subject: command || title, isCommand: Boolean(command), changes, detailsSeq };
}

function endOf({ passed, with_tests }: { passed: boolean | null; with_tests?: boolean }): Call["state"] {
  if (passed === null) return "abandoned";
  return passed ? "passed" : with_tests ? "expected" : "failed";
}

const SOURCES: Record<string, Call["source"]> = { setup: "setup", teardown: "teardown", trial: "trial" };

function commandCall(event: { type: string; call: string; command: string; with_tests?: boolean }, at: string): Call {
  const { type, call, command: subject, with_tests: withTests } = event;
  const source = SOURCES[type.slice(0, type.indexOf("_"))] ?? "check";
  return { call, source, ...(withTests && { withTests }), subject, isCommand: true, at, state: "running" };
}
