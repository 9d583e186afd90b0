import { agentAtWork } from "../../engine/contract/agents.ts";
import type { Envelope } from "../../engine/contract/events.ts";
import { hasWon } from "../../engine/contract/race.ts";
import { isActive, isWorking, type Run } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { isSpeech } from "../../engine/contract/timeline/rows.ts";
import { firstLine } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import type { SignalHandlers } from "../signals.ts";
import { print } from "../terminal/print.ts";
import { printableLine } from "../terminal/printable.ts";
import { END_OF_INPUT, Screen } from "../terminal/screen.ts";
import { bold, dim } from "../terminal/style.ts";
import { approvalLines } from "../views/approval.ts";
import { nextSteps, raceSteps } from "../views/next-steps.ts";
import { comparison, isAtMergeGate } from "../views/race.ts";
import { describeStanding, inStatusColour, standingDetails, suggestions } from "../views/status.ts";
import { Transcript } from "../views/transcript.ts";
import { Asker, type Question } from "./asker.ts";
import { askApproval, type Ending } from "./questions.ts";
import { hasBegun, isFollowed } from "./run-view.ts";

interface RaceViewOptions {
  context: Context;
  seam: Seam;
  /** The runs, as far as their events have been shown. */
  runs: () => Run[];
  handlers: SignalHandlers;
  asksForWinner: boolean;
}

/** Where nobody can be asked, its lines say how to answer from elsewhere. */
type RaceQuestion = Question & { lines: () => Promise<string[]> };

/** Several runs at once. Their prose would interleave, so only their tool calls, checks and states are shown. */
export class RaceView {
  readonly #options: RaceViewOptions;
  readonly #transcripts = new Map<string, Transcript>();
  readonly #screen = new Screen(() => this.#status());
  readonly #told = new Set<string>();
  readonly #asker: Asker;

  constructor(options: RaceViewOptions) {
    this.#options = options;
    this.#asker = new Asker(this.#screen, options.handlers);
  }

  event(envelope: Envelope, run: Run, before: Run | undefined): void {
    const transcript = this.#transcripts.get(run.id) ?? this.#transcribe(run.id);
    if (hasBegun(run, before)) transcript.write([dim(printableLine(`${run.agent} on ${run.branch}`))]);
    transcript.add(envelope);
    if (run.status !== before?.status && (!isActive(run) || isAtMergeGate(run))) {
      transcript.write([inStatusColour(run, describeStanding(run)), ...standingDetails(run)]);
    }
  }

  async caughtUp(): Promise<void> {
    const questions = this.#questions();
    if (this.#options.context.interactive) return this.#asker.askOneOf(questions);
    for (const { key, lines } of questions.filter((question) => !this.#told.has(question.key))) {
      this.#told.add(key);
      this.#screen.lines(["", ...(await lines())]);
    }
  }

  async finish(): Promise<void> {
    const runs = this.#options.runs();
    await this.#asker.askOneOf([]);
    this.#screen.close();
    if (!runs.some(hasWon)) print(["", ...this.#standings(runs)]);
  }

  #transcribe(id: string): Transcript {
    const lines = (written: string[]): void =>
      this.#screen.lines(written.filter(Boolean).map((line) => `${bold(id)} ${line}`));
    const transcript = new Transcript("cli", { lines, stream() {} }, (row) => isFollowed(row) && !isSpeech(row));
    this.#transcripts.set(id, transcript);
    return transcript;
  }

  #standings(runs: Run[]): string[] {
    return [...comparison(runs), "", ...suggestions(raceSteps(runs), this.#options.context)];
  }

  /** The merge gates are one question, which waits until every run has had its chance. */
  #questions(): RaceQuestion[] {
    const { context, seam, asksForWinner } = this.#options;
    const runs = this.#options.runs();
    const screen = this.#screen;
    const questions = runs.flatMap((run) =>
      run.approvals
        .filter(({ kind }) => kind !== "merge")
        .map((approval): RaceQuestion => ({
          key: `${run.id}/${approval.id}`,
          ask: (signal) =>
            askApproval({ screen, seam, run, approval, signal, label: `${run.id} (${agentAtWork(run)})` }),
          lines: async () => [
            bold(run.id),
            ...(await approvalLines(seam, run, approval)),
            ...suggestions(nextSteps(run), context),
          ],
        })),
    );
    const ready = runs.filter(isAtMergeGate);
    const isDecided = runs.some(hasWon);
    if (questions.length > 0 || !asksForWinner || isDecided || ready.length === 0 || runs.some(isWorking))
      return questions;
    const key = ready.map(({ id, seq }) => `${id}/${seq}`).join();
    return [
      { key, ask: (signal) => this.#askForWinner(runs, ready, signal), lines: async () => this.#standings(runs) },
    ];
  }

  async #askForWinner(runs: Run[], ready: Run[], signal: AbortSignal): Promise<Ending> {
    const question = `${bold("Which one do you want to see?")} ${ready.map(({ id }) => id).join(", ")}, [l]ater: `;
    for (let lines = ["", ...comparison(runs), ""]; ; lines = []) {
      const answer = await this.#screen.ask(lines, question, signal, { isLive: true });
      if (typeof answer !== "string") return answer;
      const typed = answer.trim().toLowerCase();
      if (typed === "l" || typed === "later") return END_OF_INPUT;
      const run = ready.find(({ id }) => typed === id || typed === id.at(-1));
      const [approval] = run?.approvals ?? [];
      if (!run || !approval) continue;
      const ending = await askApproval({
        screen: this.#screen,
        seam: this.#options.seam,
        run,
        approval,
        signal,
        label: run.id,
      });
      // "Later" for one run leads back to the choice.
      if (ending !== END_OF_INPUT) return ending;
    }
  }

  #status(): string {
    return this.#options
      .runs()
      .map((run) => `${run.id} ${printableLine(firstLine(describeStatus(run), 20))}`)
      .join(" · ");
  }
}
