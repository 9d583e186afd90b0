import { nextStep } from "../contract/decide.ts";
import { messageOf, VibeError } from "../contract/errors.ts";
import type { NewEvent, RunEvent } from "../contract/events.ts";
import { awaitsChanges } from "../contract/parts/brought.ts";
import { isReady } from "../contract/parts/checkout.ts";
import { isHeldBack } from "../contract/parts/order.ts";
import { lastEditor, turnCount } from "../contract/parts/session.ts";
import { FailurePause, Pause } from "../contract/pause.ts";
import { enterPhase, finish, pauseFor } from "../contract/transitions.ts";
import type { Phase } from "../contract/values.ts";
import { AtLimit } from "../session/refusals.ts";
import { TurnStopped } from "../session/surroundings.ts";
import type { Journal } from "../store/journal.ts";
import type { Project } from "../tasks/project.ts";
import { loadedWorkFor, workFor } from "../workflows/all.ts";
import { awaitTurn, beginRun } from "../workflows/common/await-turn.ts";
import { BaseClaim } from "../workflows/common/base-claim.ts";
import type { Means, Step } from "../workflows/work.ts";
import { takeChanges } from "../workspace/brought.ts";
import { checkpoint } from "../workspace/checkpoint.ts";
import { mendWorktree } from "../workspace/mend.ts";
import { Processes } from "../workspace/processes.ts";
import { fullDiskOf, type Workspace } from "../workspace/workspace.ts";
import { afterLimit } from "./at-limit.ts";
import { watchBudget } from "./budget-watch.ts";
import type { Crew } from "./crew.ts";
import type { Slot, Slots } from "./slots.ts";
import { splitterOf } from "./splitter.ts";

/** A queued run becomes a running one once there is room for it. */
const BEGIN: Step = { needs: ["slot"], perform: ({ workspace }) => beginRun(workspace) };
/** The user's edits are taken as they are when the run is started, however long it then waits. */
const TAKE_CHANGES: Step = { perform: ({ workspace }) => takeChanges(workspace) };
const AWAIT_TURN: Step = { perform: ({ workspace }) => awaitTurn(workspace) };

/**
 * Carries a run forward until it needs a person, ends, or the signal aborts. When it returns, no process of the run is
 * left but an agent that rests. After an abort, the caller logs why the run stopped.
 */
export async function drive(
  project: Project,
  crew: Crew,
  slots: Slots,
  workspace: Workspace,
  stop: AbortSignal,
): Promise<void> {
  const { journal } = workspace;
  const budget = await watchBudget(journal);
  const signal = AbortSignal.any([stop, budget.signal]);
  let queuedAtStop = Infinity;
  try {
    crew.join(signal);
    const driver = new Driver(slots, crew, {
      splitter: splitterOf(project),
      workspace,
      processes: new Processes(workspace, signal),
      session: crew.session,
      baseClaim: new BaseClaim(journal),
      signal,
    });
    await driver.run().finally(() => {
      queuedAtStop = journal.run.queue.length;
      return driver.release();
    });
  } catch (thrown) {
    if (stop.aborted) return;
    const error: unknown = budget.signal.aborted ? budget.signal.reason : withTrueCause(workspace, thrown);
    const { run } = journal;
    // A follow-up that came while the agent was being stopped resumes the run, as one sent a moment later would.
    const resumption: NewEvent[] = run.queue.length > queuedAtStop ? [{ type: "run_queued" }] : [];
    if (error instanceof AtLimit) await journal.write(...(await afterLimit(project, run, error)));
    else if (error instanceof Pause) await journal.write(...pauseFor(run, error), ...resumption);
    else await journal.write(...finish(run, { status: "failed", error: VibeError.from(error).toJSON() }));
  } finally {
    budget.stop();
  }
}

/** A program that fails on a full disk often can't say so, since its output goes to that disk too. Nor can one that is cut off. */
function withTrueCause(workspace: Workspace, error: unknown): unknown {
  const { loss } = workspace.venue;
  if (loss && error instanceof VibeError) return loss;
  const fullDisk = fullDiskOf(workspace);
  if (!fullDisk || VibeError.from(error).code === "storage") return error;
  const message = `${fullDisk.message}\n\n${messageOf(error)}`;
  if (error instanceof FailurePause) return new Pause(error.code, message);
  return error instanceof Pause ? error : new VibeError("storage", message);
}

/** Asks the workflow for a step, gets ready for it, performs it, and asks again. It knows no stage. */
class Driver {
  readonly #slots: Slots;
  readonly #crew: Crew;
  readonly #means: Means;
  readonly #journal: Journal;
  readonly #lendSlot = ({ type }: RunEvent): void => {
    if (type.startsWith("approval_")) this.#slot?.lend(this.#journal.run.status === "waiting");
  };
  #slot: Slot | undefined;
  /** Whose edits the worktree may hold that no checkpoint has yet. */
  #uncommitted: "agent" | "outside" | undefined;

  constructor(slots: Slots, crew: Crew, means: Means) {
    this.#slots = slots;
    this.#crew = crew;
    this.#means = means;
    this.#journal = means.workspace.journal;
    const { run } = this.#journal;
    if (isReady(run) || turnCount(run) > 0) this.#uncommitted = lastEditor(run);
  }

  async run(): Promise<void> {
    for (let next = this.#next(); next; next = this.#next()) {
      const { step, phase } = next;
      if (!step.unstoppable) this.#means.signal.throwIfAborted();
      // Getting ready takes time and can change the run, so the step is chosen again after it.
      await (this.#getReadyFor(step, phase) ?? step.perform(this.#means));
    }
  }

  async release(): Promise<void> {
    const { baseClaim, signal } = this.#means;
    const mayRest = !signal.aborted || signal.reason instanceof TurnStopped;
    baseClaim.release();
    this.#journal.off("stored", this.#lendSlot);
    await (mayRest ? this.#crew.rest() : this.#crew.stop()).finally(() => this.#slot?.release());
  }

  #next(): { step: Step; phase?: Phase } | undefined {
    const { run } = this.#journal;
    if (run.status === "queued" && awaitsChanges(run)) return { step: TAKE_CHANGES };
    if (run.status === "queued") return { step: isHeldBack(run) ? AWAIT_TURN : BEGIN };
    const next = nextStep(run);
    if (!next) return undefined;
    const work = loadedWorkFor(next.stage);
    if (!work) return { step: { keeps: ["agent", "base"], unstoppable: true, perform: () => workFor(next.stage) } };
    return { step: work.steps[next.step] as Step, phase: next.stage.phase };
  }

  /** Starts on the first thing that the step still needs. Undefined if there is none. */
  #getReadyFor({ needs = [], keeps = [] }: Step, phase: Phase | undefined): Promise<unknown> | undefined {
    const { workspace, session, baseClaim } = this.#means;
    if (!needs.includes("base") && !keeps.includes("base")) baseClaim.release();
    if (!keeps.includes("agent") && session.builder.isAtWork) {
      this.#uncommitted = "agent";
      return needs.includes("no_agent") ? this.#crew.stop() : this.#crew.rest();
    }
    if (needs.includes("no_agent") && session.builder.isOpen) {
      this.#uncommitted ??= "outside";
      return this.#crew.stop();
    }
    if (needs.includes("slot") && !this.#slot) return this.#takeSlot();
    if (needs.includes("base") && !baseClaim.isHeld) return this.#takeBase(phase);
    if (!needs.includes("checkpoint")) return undefined;
    if (!workspace.worktree.isWhole) return this.#findWorktree();
    const cause = this.#uncommitted;
    this.#uncommitted = undefined;
    return cause && checkpoint(workspace, cause);
  }

  async #takeSlot(): Promise<void> {
    if (!this.#slots.isFree && this.#journal.run.status !== "queued") this.#journal.append({ type: "run_queued" });
    this.#slot = await this.#slots.take(this.#means.signal);
    this.#journal.on("stored", this.#lendSlot);
  }

  /** The wait can be long. It shows as part of the step's phase, and the step gets what the worktree holds after it. */
  #takeBase(phase: Phase | undefined): Promise<void> {
    if (phase) this.#journal.append(...enterPhase(this.#journal.run, phase));
    this.#uncommitted ??= "outside";
    return this.#means.baseClaim.take(this.#means.signal);
  }

  async #findWorktree(): Promise<void> {
    const { workspace } = this.#means;
    await this.#crew.stop();
    await mendWorktree(workspace);
    this.#uncommitted = "outside";
    if (!workspace.worktree.isWhole) await this.#journal.write({ type: "worktree_lost" });
  }
}
