import { existsSync } from "node:fs";
import { VibeError } from "../../engine/contract/errors.ts";
import type { EventType } from "../../engine/contract/events.ts";
import { allows } from "../../engine/contract/decide.ts";
import type { Input, OperationName, Output } from "../../engine/contract/operations.ts";
import { canResume, isAtGate, isWorking, type Run } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { until } from "../support/until.ts";
import type { World } from "../support/world.ts";
import { BrokenPromise, forbid } from "./broken-promise.ts";
import { describeStep, type Case, type Step } from "./cases.ts";
import { checkCleanedUp, checkNothingLost, stashesNamedIn } from "./keeping.ts";
import { changeShown, checkLanding, checkNoCopies, inverseOf, type Change } from "./landing.ts";
import { CLEAR_THE_WAY, UNLOCK, REWRITES } from "./moves.ts";
import { Scripts } from "./scripts.ts";

const RUN = { run: "1a" };
const STOPS: EventType[] = ["approval_requested", "paused", "interrupted", "run_finished"];
const PATIENCE_MS = 60_000;
/** How many times the user answers a run that should land, before they discard it. */
const LANDING_ATTEMPTS = 5;

/** Plays one case as its user, and holds Vibe to its promises after each step. */
export class Player {
  /** The steps so far, each with where it left the run. */
  readonly story: string[] = [];
  readonly scripts: Scripts;
  readonly #world: World;
  readonly #host: Seam;
  readonly #case: Case;
  readonly #namedStashes: string[] = [];
  #run!: Run;
  #approved: Change | undefined;
  #landed: Change | undefined;

  constructor(world: World, host: Seam, played: Case) {
    this.#world = world;
    this.#host = host;
    this.#case = played;
    this.scripts = new Scripts(world, played.repair);
  }

  /** Resolves to how the run ended. */
  async play(): Promise<string> {
    const { firstTurn, steps, ending } = this.#case;
    await this.#tell(`run: ${firstTurn.join(" | ")}`, async () => {
      this.scripts.setTurn(firstTurn);
      await this.#settle(await this.#call("create", { prompt: "Do the work" }));
    });
    for (const step of steps) await this.#take(step);
    if (ending !== "discard") await this.#tryToLand();
    const obstacle = ending !== "discard" && this.#run.status !== "done" && describeRun(this.#run);
    await this.#take({ kind: "discard" });
    if (ending === "land and undo" && this.#run.outcome === "merged") await this.#take({ kind: "undo" });
    checkNothingLost(this.#world, this.scripts.owed, this.#namedStashes);
    return obstacle ? `discarded when still ${obstacle}` : describeRun(this.#run);
  }

  async #tryToLand(): Promise<void> {
    for (let attempt = 0; attempt < LANDING_ATTEMPTS && this.#run.status !== "done"; attempt++) {
      const code = this.#run.reason_code;
      if (code === "landing_blocked") await this.#take({ kind: "checkout", move: CLEAR_THE_WAY });
      if (code === "locked") await this.#take({ kind: "hand edit", moves: [UNLOCK] });
      if (isAtGate(this.#run)) await this.#take({ kind: "approve" });
      else if (code === "no_changes") await this.#take({ kind: "follow-up", moves: ["write a new file"] });
      else await this.#take({ kind: "resume" });
    }
  }

  /** Takes a step if the run allows it. One that needs the gate or the worktree resumes the run first. */
  async #take(step: Step): Promise<void> {
    const needsResume =
      step.kind === "hand edit" ? !existsSync(this.#run.worktree!) : /^(approve|reject)/.test(step.kind);
    if (needsResume) await this.#take({ kind: "resume" });
    if (this.#allows(step)) await this.#tell(describeStep(step), () => this.#perform(step));
  }

  #allows(step: Step): boolean {
    const run = this.#run;
    switch (step.kind) {
      case "checkout":
        // Dropping the landed commit would be the user's own loss.
        return run.status !== "done" || !(step.move in REWRITES);
      case "hand edit":
        return run.status !== "done" && existsSync(run.worktree!);
      case "approve":
      case "reject":
      case "reject with a reason":
        return isAtGate(run);
      case "resume":
        return canResume(run);
      case "rewind":
        return allows(run, "rewind");
      case "undo":
        return allows(run, "undo");
      default:
        return run.status !== "done";
    }
  }

  async #perform(step: Step): Promise<void> {
    const { scripts } = this;
    const approval = this.#run.approvals[0]?.id ?? "";
    switch (step.kind) {
      case "checkout":
        return scripts.moveInCheckout(step.move);
      case "hand edit":
        return scripts.editByHand(this.#world.worktree(), step.moves);
      case "follow-up":
        scripts.setTurn(step.moves);
        return this.#settle(await this.#call("send", { ...RUN, text: "Do more" }));
      case "reject with a reason":
        scripts.setTurn(step.moves);
        return this.#settle(await this.#call("reject", { ...RUN, approval, reason: "Do better" }));
      case "reject":
        return this.#settle(await this.#call("reject", { ...RUN, approval }));
      case "approve":
        if (!step.meanwhile) return this.#approve(approval);
        return scripts.movingDuringHook(step.meanwhile, () => this.#approve(approval));
      case "rewind":
        return this.#rewind(step.point);
      case "discard in mid-turn":
        scripts.setTurn(step.moves);
        return scripts.holdingTurn(() => this.#discardInMidTurn());
      case "discard":
        return this.#discard();
      case "undo":
        return this.#undo();
      case "resume":
        return this.#settle(await this.#call("resume", RUN));
    }
  }

  async #approve(approval: string): Promise<void> {
    if (this.#run.reviewed_commit) await this.#call("diff", { ...RUN, since: "review" });
    this.#approved = changeShown(this.#world.project, await this.#call("diff", RUN));
    if (this.#case.features.copy) checkNoCopies(this.#approved);
    await this.#settle(await this.#call("approve", { ...RUN, approval }));
  }

  async #rewind(point: number): Promise<void> {
    const turns = await this.#call("turns", RUN);
    const { turn } = turns[point % turns.length]!;
    this.story.push(`${this.story.pop()} to turn ${turn}`);
    const run = await this.#call("rewind", { ...RUN, turn }).catch((error: unknown) => {
      // A lock that a person left is theirs to remove, and the refusal names it.
      const isLocked = error instanceof BrokenPromise && error.message.includes("Another git has locked the worktree");
      if (!isLocked || !this.story.some((step) => /^hand edit.*leave an index\.lock/.test(step))) throw error;
      return this.#call("show", RUN);
    });
    await this.#settle(run);
  }

  async #discardInMidTurn(): Promise<void> {
    await this.#call("send", { ...RUN, text: "Do more" });
    await until(
      () => this.scripts.isHolding || !isWorking(this.#world.log().state),
      () => "the agent's turn",
    );
    forbidFailure(this.#world.log().state);
    await this.#discard();
  }

  async #discard(): Promise<void> {
    await this.#settle(await this.#call("discard", RUN));
    forbid("discard didn't end the run", this.#run.outcome === "discarded" ? [] : [describeRun(this.#run)]);
  }

  async #undo(): Promise<void> {
    const run = await this.#call("undo", RUN).catch((error: unknown) => {
      // Later commits or uncommitted edits can be in the way of a revert.
      const isInTheWay = error instanceof BrokenPromise && error.rule.endsWith("wrong_state");
      if (isInTheWay && this.#run.outcome === "merged") return this.#run;
      throw error;
    });
    await this.#settle(run);
  }

  /** Waits until the run needs a person or is done, and checks what it did meanwhile. */
  async #settle(answer: Run): Promise<void> {
    const before: Run | undefined = this.#run;
    const run = isWorking(answer) ? await this.#nextStop(answer) : answer;
    this.#run = run;
    forbidFailure(run);
    const news = JSON.stringify(this.#world.log().envelopes.slice(before?.seq));
    this.#namedStashes.push(...stashesNamedIn(this.#world.project, news));
    const isNewOutcome = run.outcome !== before?.outcome;
    this.#checkCheckout(isNewOutcome ? run.outcome : null);
    if (isNewOutcome && run.status === "done") checkCleanedUp(this.#world, run);
  }

  async #nextStop({ id, seq }: Run): Promise<Run> {
    for await (const batch of this.#host.subscribe(id, seq, AbortSignal.timeout(PATIENCE_MS))) {
      if (!batch.some(({ event }) => STOPS.includes(event.type))) continue;
      const run = await this.#call("show", RUN);
      if (!isWorking(run)) return run;
    }
    throw new BrokenPromise("the run doesn't stop", `it has worked for ${PATIENCE_MS / 1000} seconds`);
  }

  #checkCheckout(outcome: Run["outcome"]): void {
    const { project } = this.#world;
    const expected = this.scripts.expectedCheckout;
    const actual = this.scripts.readCheckout();
    if (outcome === "merged") {
      if (!this.#approved) throw new BrokenPromise("a change landed with no approval", actual.tip);
      this.#landed = checkLanding(project, expected.tip, actual.tip, this.#approved);
    } else if (outcome === "reverted") {
      checkLanding(project, expected.tip, actual.tip, inverseOf(this.#landed!));
    } else {
      forbid("main moved, and the run doesn't say so", actual.tip === expected.tip ? [] : [actual.tip]);
    }
    const isIntact = actual.uncommitted === expected.uncommitted;
    forbid("the user's uncommitted edits changed", isIntact ? [] : [expected.uncommitted, actual.uncommitted]);
    this.scripts.accept(actual);
  }

  async #call<Name extends OperationName>(name: Name, input: Input<Name>): Promise<Output<Name>> {
    try {
      return await this.#host.call(name, input);
    } catch (thrown) {
      const { code, message } = VibeError.from(thrown);
      throw new BrokenPromise(`${name} is refused with ${code}`, message);
    }
  }

  async #tell(description: string, action: () => Promise<void>): Promise<void> {
    this.story.push(description);
    await action();
    this.story.push(`${this.story.pop()}  → ${describeRun(this.#run)}`);
  }
}

function forbidFailure({ status, reason }: Run): void {
  if (status === "failed" || status === "interrupted") throw new BrokenPromise(`the run is ${status}`, reason ?? "");
}

function describeRun(run: Run): string {
  if (isAtGate(run)) return "at the gate";
  return run.outcome ?? `${run.status} (${run.reason_code})`;
}
