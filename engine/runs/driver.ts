import getPort from "get-port";
import { messageOf, VibeError } from "../contract/errors.ts";
import type { NewEvent } from "../contract/events.ts";
import type { PauseCode } from "../contract/values.ts";
import { BaseClaim } from "../workflows/shared/base-claim.ts";
import { watchBudget } from "./budget-watch.ts";
import { Conversation } from "../session/conversation.ts";
import { fullDiskOf, type HeldRun } from "../workspace/workspace.ts";
import { publish } from "../workflows/pull-request/publish.ts";
import { nextStep, type Step } from "./next-step.ts";
import { runEnvironment } from "../workspace/environment.ts";
import type { Release } from "./slots.ts";
import { check, pauseUnsettled } from "../workflows/checks/check.ts";
import { checkpoint } from "../workspace/checkpoint.ts";
import { finishMerged } from "../workspace/clean-up.ts";
import { Pause, type StepContext } from "../workflows/step.ts";
import { documentGate, orderBuild, write } from "../workflows/documents/document.ts";
import { gate } from "../workflows/gate/gate.ts";
import { land, settle } from "../workflows/merge/land.ts";
import { begin, prepare } from "../workspace/prepare.ts";
import { review } from "../workflows/review/review.ts";
import { pauseUnchanged, turn } from "../workflows/build/turn.ts";
import { enterPhase, finish, pause } from "../contract/transitions.ts";
import { mendWorktree } from "../workspace/mend.ts";

interface StepPlan {
  perform: (context: StepContext) => Promise<unknown>;
  /** It reads the worktree, which must exist and have no edit that the log lacks. */
  usesWorktree?: true;
  /** The agent stays up through it, as it may be needed next. */
  keepsAgent?: true;
  /** Whether it needs the claim on the base, or only may keep it. A turn or a gate never holds it. */
  base?: "needs" | "keeps";
  /** It counts against the limit on runs at once. */
  needsSlot?: true;
}

const STEPS: Record<Step, StepPlan> = {
  begin: { perform: begin, needsSlot: true },
  prepare: { perform: prepare, needsSlot: true },
  write: { perform: write, usesWorktree: true, keepsAgent: true, needsSlot: true },
  document_gate: { perform: documentGate, usesWorktree: true },
  order_build: { perform: orderBuild, keepsAgent: true },
  turn: { perform: turn, usesWorktree: true, keepsAgent: true, needsSlot: true },
  check: { perform: check, usesWorktree: true, keepsAgent: true, base: "keeps" },
  review: { perform: review, usesWorktree: true, needsSlot: true },
  pause_unchanged: { perform: pauseUnchanged, usesWorktree: true },
  pause_unsettled: { perform: pauseUnsettled },
  gate: { perform: gate, usesWorktree: true },
  land: { perform: land, usesWorktree: true, base: "needs" },
  publish: { perform: publish, usesWorktree: true },
  settle: { perform: settle, base: "needs" },
  finish: { perform: finishMerged },
};

/** The pauses that come of a program that failed. */
const FAILURE_PAUSES = new Set<PauseCode>(["setup_failed", "landing_blocked", "pull_request_failed"]);

/**
 * Carries a run forward until it needs a person, ends, or the signal aborts. When it returns, no process of the run is
 * left. After an abort, the caller logs why the run stopped.
 */
export async function drive(held: HeldRun, stop: AbortSignal): Promise<void> {
  const { project, journal } = held;
  const budget = watchBudget(journal);
  const signal = AbortSignal.any([stop, budget.signal]);
  const { id, base } = journal.run;
  const env = runEnvironment(project, id);
  const conversation = new Conversation(held, env, signal, "builder");
  const driver = new Driver({ ...held, env, signal, conversation, baseClaim: new BaseClaim(project, base) });
  let queuedAtStop = Infinity;
  try {
    env.VIBE_PORT = String(await getPort({ host: "127.0.0.1" }));
    await driver.run().finally(() => {
      queuedAtStop = journal.run.queue.length;
      return driver.release();
    });
  } catch (thrown) {
    if (stop.aborted) return;
    const error: unknown = budget.signal.aborted ? budget.signal.reason : withTrueCause(held, thrown);
    const { run } = journal;
    // A follow-up that came while the agent was being stopped resumes the run, as one sent a moment later would.
    const resumption: NewEvent[] = run.queue.length > queuedAtStop ? [{ type: "run_queued" }] : [];
    if (error instanceof Pause) await journal.write(...pause(run, error.code, error.message), ...resumption);
    else await journal.write(...finish(run, { status: "failed", error: VibeError.from(error).toJSON() }));
  } finally {
    budget.stop();
  }
}

/** A program that fails on a full disk often can't say so, since its output goes to that disk too. */
function withTrueCause(held: HeldRun, error: unknown): unknown {
  const fullDisk = fullDiskOf(held);
  if (!fullDisk || VibeError.from(error).code === "storage") return error;
  const message = `${fullDisk.message}\n\n${messageOf(error)}`;
  if (!(error instanceof Pause)) return new VibeError("storage", message);
  return FAILURE_PAUSES.has(error.code) ? new Pause(error.code, message) : error;
}

class Driver {
  readonly #context: StepContext;
  #releaseSlot: Release | undefined;
  /** Whose edits the worktree may hold that no checkpoint has yet. */
  #uncommitted: "agent" | "outside" | undefined;

  constructor(context: StepContext) {
    const { queue, progress } = context.journal.run;
    this.#context = context;
    if (progress.ready || progress.turns > 0) this.#uncommitted = queue.some(({ sent }) => sent) ? "agent" : "outside";
  }

  async run(): Promise<void> {
    const { journal, signal } = this.#context;
    for (let step = nextStep(journal.run); step; step = nextStep(journal.run)) {
      // A change that has landed is always finished, so that it is never shown as cancelled.
      if (step !== "finish") signal.throwIfAborted();
      const plan = STEPS[step];
      // Getting ready takes time and can change the run, so the step is chosen again after it.
      await (this.#getReadyFor(plan) ?? plan.perform(this.#context));
    }
  }

  async release(): Promise<void> {
    this.#context.baseClaim.release();
    await this.#context.conversation.close().finally(() => this.#releaseSlot?.());
  }

  /** Starts on the first thing that the step still needs. Undefined if there is none. */
  #getReadyFor(plan: StepPlan): Promise<unknown> | undefined {
    const { worktree, conversation, baseClaim } = this.#context;
    if (!plan.base) baseClaim.release();
    if (!plan.keepsAgent && conversation.isOpen) {
      this.#uncommitted = "agent";
      return conversation.close();
    }
    if (plan.needsSlot && !this.#releaseSlot) return this.#takeSlot();
    if (plan.base === "needs" && !baseClaim.isHeld) return this.#takeBase();
    if (!plan.usesWorktree) return undefined;
    if (!worktree.isWhole) return this.#findWorktree();
    const cause = this.#uncommitted;
    this.#uncommitted = undefined;
    return cause && checkpoint(this.#context, cause);
  }

  async #takeSlot(): Promise<void> {
    const { project, journal, signal } = this.#context;
    if (!project.slots.isFree && journal.run.status !== "queued") journal.append({ type: "run_queued" });
    this.#releaseSlot = await project.slots.take(signal);
  }

  /** The wait can be long. It shows as part of the merge, and what lands is what the worktree holds after it. */
  #takeBase(): Promise<void> {
    const { journal, baseClaim, signal } = this.#context;
    journal.append(...enterPhase(journal.run, "merge"));
    this.#uncommitted ??= "outside";
    return baseClaim.take(signal);
  }

  async #findWorktree(): Promise<void> {
    const { journal, worktree } = this.#context;
    await mendWorktree(this.#context);
    this.#uncommitted = "outside";
    if (!worktree.isWhole) await journal.write({ type: "worktree_lost" });
  }
}
