import { VibeError } from "../../engine/contract/errors.ts";
import type { Envelope, EventOf } from "../../engine/contract/events.ts";
import type { Approval, Run } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { firstLine, formatDuration } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import type { SignalHandlers } from "../signals.ts";
import { print } from "../terminal/print.ts";
import { printable, printableLine } from "../terminal/printable.ts";
import { CTRL_C, END_OF_INPUT, Screen } from "../terminal/screen.ts";
import { dim, red } from "../terminal/style.ts";
import { approvalLines } from "../views/approval.ts";
import { nextSteps, standing, suggestions } from "../views/status.ts";
import { askApproval } from "./questions.ts";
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
  /** Keys pressed at a question reach no signal handler, so the view passes them on. */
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
  #run: Run;
  #question: { approval: string; withdraw: AbortController; ended: Promise<void> } | undefined;

  constructor(options: RunViewOptions) {
    this.#options = options;
    this.#run = options.run;
  }

  event({ event }: Envelope, run: Run): void {
    this.#run = run;
    this.#screen.lines(this.#transcript.linesFor(event, run));
    if (event.type === "agent_text") this.#screen.stream(printable(event.text));
    if (event.type === "turn_finished") this.#screen.lines([""]);
    if (event.type === "approval_resolved" && this.#shownApprovals.has(event.approval)) {
      this.#screen.lines([dim(printableLine(describeDecision(event))), ""]);
    }
  }

  async caughtUp(run: Run): Promise<void> {
    const { context, seam, hints } = this.#options;
    if (context.interactive) return this.#askAbout(run.approvals[0]);
    for (const approval of run.approvals.filter(({ id }) => !this.#shownApprovals.has(id))) {
      this.#shownApprovals.add(approval.id);
      const steps = hints ? ["Waiting for an answer:", ...suggestions(nextSteps(run), context)] : [];
      this.#screen.lines(["", ...(await approvalLines(seam, run, approval)), ...steps]);
    }
  }

  async finish(run: Run): Promise<void> {
    await this.#askAbout(undefined);
    this.#screen.close();
    print(standing(run, this.#options.context));
  }

  /** Keeps the open question on this approval. Events go on arriving while it waits for an answer. */
  async #askAbout(approval: Approval | undefined): Promise<void> {
    if (this.#question?.approval === approval?.id) return;
    this.#question?.withdraw.abort();
    await this.#question?.ended;
    const withdraw = new AbortController();
    this.#question = approval && { approval: approval.id, withdraw, ended: this.#ask(approval, withdraw.signal) };
  }

  async #ask(approval: Approval, signal: AbortSignal): Promise<void> {
    const { seam, handlers } = this.#options;
    this.#shownApprovals.add(approval.id);
    try {
      const ending = await askApproval({ screen: this.#screen, seam, run: this.#run, approval, signal });
      if (ending === CTRL_C) handlers.interrupt();
      if (ending === END_OF_INPUT) handlers.terminate();
    } catch (cause) {
      if (signal.aborted) return;
      const error = VibeError.from(cause);
      this.#screen.lines([red(printable(error.message))]);
      if (error.code !== "already_decided") handlers.terminate();
    }
  }

  #status(): string {
    const elapsed = Date.now() - this.#startedAt;
    const time = elapsed < 10_000 ? `${Math.floor(elapsed / 1000)}s` : formatDuration(elapsed);
    return `${this.#options.isCancelling() ? "Cancelling" : this.#transcript.activity(this.#run)} · ${time}`;
  }
}

function describeDecision({ approved, withdrawn, by, comment }: EventOf<"approval_resolved">): string {
  const decision = withdrawn ? "Withdrawn" : `${approved ? "Approved" : "Rejected"} from the ${by}`;
  return comment ? `${decision}: ${firstLine(comment)}` : `${decision}.`;
}
