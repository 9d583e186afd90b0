import type { Envelope, EventOf } from "../../engine/contract/events.ts";
import type { Approval, Run } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { capitalized, describeAnswer, firstLine, formatDuration } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import type { SignalHandlers } from "../signals.ts";
import { print } from "../terminal/print.ts";
import { printable, printableLine } from "../terminal/printable.ts";
import { Screen } from "../terminal/screen.ts";
import { dim } from "../terminal/style.ts";
import { approvalLines } from "../views/approval.ts";
import { nextSteps, standing, suggestions } from "../views/status.ts";
import { Asker, type Question } from "./asker.ts";
import { askApproval, type Ending } from "./questions.ts";
import { Transcript } from "./transcript.ts";

/** How a followed run is shown. */
export interface View {
  /** @param run The run after the event. */
  event(envelope: Envelope, run: Run): void;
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
  readonly #transcript = new Transcript();
  readonly #screen = new Screen(() => this.#status());
  readonly #shownApprovals = new Set<string>();
  readonly #startedAt = Date.now();
  readonly #asker: Asker;
  #run: Run;

  constructor(options: RunViewOptions) {
    this.#options = options;
    this.#run = options.run;
    this.#asker = new Asker(this.#screen, options.handlers);
  }

  event({ event }: Envelope, run: Run): void {
    this.#run = run;
    this.#screen.lines(this.#transcript.linesFor(event, run));
    // A reviewer's reply is JSON, which is shown once it has been read.
    if (event.type === "agent_text" && run.phase !== "review") this.#screen.stream(printable(event.text));
    if (event.type === "turn_finished") this.#screen.lines([""]);
    if (event.type === "approval_resolved" && this.#shownApprovals.has(event.approval)) {
      this.#screen.lines([dim(printableLine(describeDecision(event))), ""]);
    }
  }

  async caughtUp(run: Run): Promise<void> {
    const { context, seam, hints } = this.#options;
    if (context.interactive)
      return this.#asker.askOneOf(run.approvals.map((approval) => this.#questionAbout(approval)));
    for (const approval of run.approvals.filter(({ id }) => !this.#shownApprovals.has(id))) {
      this.#shownApprovals.add(approval.id);
      const steps = hints ? ["Waiting for an answer:", ...suggestions(nextSteps(run), context)] : [];
      this.#screen.lines(["", ...(await approvalLines(seam, run, approval)), ...steps]);
    }
  }

  async finish(run: Run): Promise<void> {
    await this.#asker.askOneOf([]);
    this.#screen.close();
    // The reason ends with the command's output, which is just above.
    const isRepeated = run.reason_code === "setup_failed" || run.reason_code === "checks_failed";
    const reason = isRepeated && run.reason ? firstLine(run.reason, Infinity) : run.reason;
    print(standing({ ...run, reason }, this.#options.context));
  }

  #questionAbout(approval: Approval): Question {
    const ask = (signal: AbortSignal): Promise<Ending> => {
      this.#shownApprovals.add(approval.id);
      return askApproval({ screen: this.#screen, seam: this.#options.seam, run: this.#run, approval, signal });
    };
    return { key: approval.id, ask };
  }

  #status(): string {
    const elapsed = Date.now() - this.#startedAt;
    const time = elapsed < 10_000 ? `${Math.floor(elapsed / 1000)}s` : formatDuration(elapsed);
    return `${this.#options.isCancelling() ? "Cancelling" : this.#transcript.activity(this.#run)} · ${time}`;
  }
}

function describeDecision({ comment, ...answer }: EventOf<"approval_resolved">): string {
  const decision = capitalized(describeAnswer(answer));
  return comment ? `${decision}: ${firstLine(comment)}` : `${decision}.`;
}
