import type { Envelope } from "../../engine/contract/events.ts";
import { isQuestion, type Approval, type Run } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import type { Row } from "../../engine/contract/timeline/rows.ts";
import { firstLine, formatDuration } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import type { SignalHandlers } from "../signals.ts";
import { print } from "../terminal/print.ts";
import { printable, printableLine } from "../terminal/printable.ts";
import { Screen } from "../terminal/screen.ts";
import { bold, dim } from "../terminal/style.ts";
import { approvalLines } from "../views/approval.ts";
import { nextSteps } from "../views/next-steps.ts";
import { standing, suggestions } from "../views/status.ts";
import { Transcript } from "../views/transcript.ts";
import { Asker, type Question } from "./asker.ts";
import { askApproval, type Ending } from "./questions.ts";

/** How a followed run is shown. */
export interface View {
  /** It is given the run after the event, and before it. */
  event(envelope: Envelope, run: Run, before: Run | undefined): void;
  /** The view has had every event so far, and following goes on. */
  caughtUp(run: Run): Promise<void>;
  /** Following is over, and the host is closed. */
  finish(run: Run): Promise<void>;
}

interface RunViewOptions {
  context: Context;
  seam: Seam;
  run: Run;
  handlers: SignalHandlers;
  /** Whether to say how another process can answer an approval. */
  hints: boolean;
  isCancelling: () => boolean;
}

/** A run for a person to read: on a terminal with a spinner and questions, and otherwise plain. */
export class RunView implements View {
  readonly #options: RunViewOptions;
  readonly #screen = new Screen(() => this.#status());
  readonly #transcript = new Transcript(
    "cli",
    { lines: (lines) => this.#screen.lines(lines), stream: (text) => this.#screen.stream(printable(text)) },
    isFollowed,
  );
  readonly #shownApprovals = new Set<string>();
  readonly #startedAt = Date.now();
  readonly #asker: Asker;
  #run: Run;
  #hasJoined = false;
  #hasSeenTurnBegin = false;

  constructor(options: RunViewOptions) {
    this.#options = options;
    this.#run = options.run;
    this.#asker = new Asker(this.#screen, options.handlers);
  }

  event(envelope: Envelope, run: Run, before: Run | undefined): void {
    this.#run = run;
    if (before && !this.#hasJoined) this.#transcript.joinAt([], before);
    this.#hasJoined = true;
    this.#hasSeenTurnBegin ||= envelope.event.type === "turn_started";
    if (hasBegun(run, before)) {
      const where = isQuestion(run)
        ? `${run.agent}, reading ${run.base}`
        : `${run.agent} on ${run.branch}, from ${run.base}`;
      this.#transcript.write([bold(printableLine(`${run.id}: ${run.title}`)), dim(printableLine(where)), ""]);
    }
    this.#transcript.add(envelope);
  }

  async caughtUp(run: Run): Promise<void> {
    const { context, seam, hints } = this.#options;
    if (context.interactive)
      return this.#asker.askOneOf(run.approvals.map((approval) => this.#questionAbout(approval)));
    for (const approval of run.approvals.filter(({ id }) => !this.#shownApprovals.has(id))) {
      this.#shownApprovals.add(approval.id);
      const steps = hints ? ["Waiting for an answer:", ...suggestions(nextSteps(run), context)] : [];
      this.#transcript.write(["", ...(await approvalLines(seam, run, approval, this.#hasSeenTurnBegin)), ...steps, ""]);
    }
  }

  async finish(run: Run): Promise<void> {
    await this.#asker.askOneOf([]);
    this.#transcript.endTurn();
    this.#screen.close();
    // The reason ends with the command's output, which is just above.
    const isRepeated = run.reason_code === "setup_failed" || run.reason_code === "checks_failed";
    const reason = isRepeated && run.reason ? firstLine(run.reason, Infinity) : run.reason;
    print(standing({ ...run, reason }, this.#options.context));
  }

  #questionAbout(approval: Approval): Question {
    const ask = (signal: AbortSignal): Promise<Ending> =>
      askApproval({
        screen: this.#screen,
        seam: this.#options.seam,
        run: this.#run,
        approval,
        signal,
        isReplyAbove: this.#hasSeenTurnBegin,
      });
    return { key: approval.id, ask };
  }

  #status(): string {
    const elapsed = Date.now() - this.#startedAt;
    const time = elapsed < 10_000 ? `${Math.floor(elapsed / 1000)}s` : formatDuration(elapsed);
    return `${this.#options.isCancelling() ? "Cancelling" : this.#transcript.activity(this.#run)} · ${time}`;
  }
}

/** Whether a host has just begun to drive the run, as it does at each start and resume. */
export function hasBegun(run: Run, before: Run | undefined): boolean {
  return before?.status === "queued" && run.status === "running";
}

/** A followed run's heading names its task, and its standing is printed when it stops. */
export function isFollowed(row: Row): boolean {
  return !(row.type === "message" && row.isTask) && !(row.type === "note" && row.isStanding);
}
