import type { AgentEntry } from "../agents/registry.ts";
import { firstLine, formatDuration } from "../contract/wording.ts";
import type { Journal } from "../store/journal.ts";

const SILENCE_MS = 60_000;
/** A build or a test suite is often quiet for minutes. */
const TOOL_PATIENCE = 5;
const LOOKS_PER_SILENCE = 10;

/** Says so when an agent sends nothing for long in a turn. It stops nothing, since the wait may be a fair one. */
export class SilenceWatch {
  readonly #journal: Journal;
  readonly #entry: AgentEntry;
  readonly #limitMs: number;
  readonly #toolAtWork: () => string | undefined;
  #heardAt = 0;
  #isSilent = false;
  #timer: NodeJS.Timeout | undefined;

  /** @param toolAtWork The title of a call that hasn't ended, if there is one. */
  constructor(journal: Journal, entry: AgentEntry, toolAtWork: () => string | undefined) {
    this.#journal = journal;
    this.#entry = entry;
    this.#limitMs = entry.acp.silence_ms ?? SILENCE_MS;
    this.#toolAtWork = toolAtWork;
  }

  start(): void {
    this.#heardAt = Date.now();
    this.#timer = setInterval(() => this.#look(), this.#limitMs / LOOKS_PER_SILENCE);
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#isSilent = false;
  }

  hear(): void {
    const message =
      this.#isSilent && `${this.#entry.name} is back, after ${formatDuration(Date.now() - this.#heardAt)}.`;
    this.#heardAt = Date.now();
    this.#isSilent = false;
    if (message) this.#journal.append({ type: "notice", message });
  }

  #look(): void {
    // While a request is open, it is the agent that waits.
    if (this.#journal.run.approvals.length > 0) this.#heardAt = Date.now();
    const tool = this.#toolAtWork();
    const limitMs = this.#limitMs * (tool === undefined ? 1 : TOOL_PATIENCE);
    if (this.#isSilent || Date.now() - this.#heardAt < limitMs) return;
    this.#isSilent = true;
    const silence = `${this.#entry.name} has been silent for ${formatDuration(limitMs)}`;
    const cause =
      tool === undefined
        ? ". It may be waiting for its model, or for a rate limit to pass."
        : `, in a call that hasn't ended: ${firstLine(tool)}.`;
    const message = `${silence}${cause} Vibe keeps waiting. If you cancel the run, its work is kept.`;
    this.#journal.append({ type: "notice", message, silent: true });
  }
}
