import type { FSWatcher } from "node:fs";
import pLimit from "p-limit";
import { z } from "zod";
import { ONE_OFF, VibeError } from "../contract/errors.ts";
import type { NewEvent } from "../contract/events.ts";
import { whyUnanswerable } from "../contract/later.ts";
import { lifecycle } from "../contract/parts/lifecycle.ts";
import { hasIdleAgent } from "../contract/parts/session.ts";
import { isAtGate, isWorking, type Run } from "../contract/run.ts";
import { runnerOf } from "../contract/runners.ts";
import { TurnStopped } from "../session/surroundings.ts";
import type { Claim } from "../store/claim.ts";
import { Inbox, type Letter } from "../store/inbox.ts";
import type { Project } from "../tasks/project.ts";
import { stopStages } from "../workflows/all.ts";
import { logLostServices } from "../workspace/services/stop.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Crew } from "./crew.ts";
import { drive } from "./driver.ts";
import type { IdleAgents } from "./idle-agents.ts";
import { Meanwhile } from "./meanwhile.ts";
import { seeThrough } from "./recovery.ts";
import type { Services } from "./services/services.ts";
import type { Slots } from "./slots.ts";

const INBOX_POLL_MS = 500;
const HOST_CLOSED = "Vibe was closed while this run was working. Nothing is lost: resume to carry on.";

/** The input of any command that answers an approval. */
const Answer = z.object({ approval: z.string() });

/** A host's limits, which all its projects share. */
export interface Room {
  /** Each remote runner has its own. */
  slotsFor: (runner: string) => Slots;
  idleAgents: IdleAgents;
}

/**
 * This host's hold on one run. It applies commands one at a time, from this process and from the inbox, keeps a driver
 * going while the run has work, and lets go once the run and its agent have stopped.
 */
export class RunOwner {
  /** Resolves once the claim is let go. It never rejects. */
  readonly released: Promise<void>;
  readonly #project: Project;
  readonly #slots: Slots;
  readonly #idleAgents: IdleAgents;
  readonly #workspace: Workspace;
  readonly #crew: Crew;
  readonly #meanwhile: Meanwhile;
  readonly #services: Services;
  readonly #claim: Claim;
  readonly #inbox: Inbox;
  readonly #watcher: FSWatcher | undefined;
  readonly #timer: NodeJS.Timeout;
  readonly #inTurn = pLimit(1);
  readonly #dismissAgent = (): void => {
    this.#act(async () => (this.#driver ? undefined : this.#crew.stop())).catch((error: unknown) =>
      this.#fail(VibeError.from(error)),
    );
  };
  #driver: { controller: AbortController; done: Promise<void> } | undefined;
  #hasDriven = false;
  #isReleased = false;
  #onReleased = (): void => {};
  #failure: VibeError | undefined;

  constructor(
    project: Project,
    { slotsFor, idleAgents }: Room,
    services: Services,
    workspace: Workspace,
    claim: Claim,
  ) {
    const { journal } = workspace;
    this.#project = project;
    this.#slots = slotsFor(runnerOf(journal.run.settings));
    this.#workspace = workspace;
    this.#idleAgents = idleAgents;
    this.#crew = new Crew(project, this.#workspace, idleAgents);
    this.#meanwhile = new Meanwhile(project, this.#workspace, this.#crew, (failure) =>
      failure ? this.#fail(VibeError.from(failure)) : this.wake(),
    );
    this.#services = services;
    this.#claim = claim;
    this.#inbox = new Inbox(journal.folder.inbox);
    this.#watcher = this.#inbox.watch(() => this.wake());
    this.#timer = setInterval(() => this.wake(), INBOX_POLL_MS);
    this.released = new Promise((resolve) => {
      this.#onReleased = resolve;
    });
    journal.on("broken", (error) => this.#fail(error));
  }

  get run(): Run {
    return this.#workspace.journal.run;
  }

  /** Applies a command from this process. Undefined if the run was let go first, and the command must go elsewhere. */
  submit(letter: Letter): Promise<Run | undefined> {
    return this.#act(async () => {
      await this.#readInbox();
      await this.#apply(letter);
      await this.#workspace.journal.write();
      return this.#workspace.journal.stored;
    });
  }

  /** Applies what waits in the inbox, then drives the run or lets it go. */
  wake(): void {
    if (this.#inTurn.pendingCount > 0) return;
    this.#act(() => this.#readInbox()).catch((error: unknown) => this.#fail(VibeError.from(error)));
  }

  /** Lets go of a run that is at a gate. False if it has been answered meanwhile, and is being driven on. */
  async leaveAtGate(): Promise<boolean> {
    await this.#act(async () => {
      if (isAtGate(this.run)) await this.#release();
    });
    return this.#isReleased;
  }

  /** Lets go now. A working run is interrupted, and a run at a gate keeps waiting. */
  async close(): Promise<void> {
    this.#driver?.controller.abort();
    await this.#act(async () => {
      await this.#stopDriver();
      await logLostServices(this.#workspace.journal).catch(() => {});
      if (isWorking(this.run)) this.#workspace.journal.append({ type: "interrupted", reason: HOST_CLOSED });
      await this.#release();
    });
  }

  #act<Result>(action: () => Promise<Result>): Promise<Result | undefined> {
    return this.#inTurn(async () => (this.#isReleased ? undefined : action().finally(() => this.#followState())));
  }

  async #followState(): Promise<void> {
    if (this.#isReleased) return;
    const { run } = this;
    if (this.#failure) return this.#release();
    if (this.#hasDriven && !this.#driver) this.#meanwhile.follow();
    const isResting = hasIdleAgent(run) && !isWorking(run);
    if (isResting && !this.#driver) this.#idleAgents.add(this.#dismissAgent);
    else this.#idleAgents.remove(this.#dismissAgent);
    if (isAtGate(run) && !isResting && !this.#driver && !this.#meanwhile.isAtWork) void this.#workspace.venue.leave();
    // A run at a gate is kept by the host that brought it there, and not by one that only came to ask something.
    if (isResting || (isAtGate(run) && this.#hasDriven)) return;
    if (!isWorking(run)) return this.#release();
    if (this.#driver) return;
    const controller = new AbortController();
    const done = drive(this.#project, this.#crew, this.#slots, this.#workspace, controller.signal)
      .catch((error: unknown) => this.#fail(VibeError.from(error)))
      .finally(() => {
        this.#driver = undefined;
        this.wake();
      });
    this.#driver = { controller, done };
    this.#hasDriven = true;
  }

  async #readInbox(): Promise<void> {
    await logLostServices(this.#workspace.journal);
    for (const request of this.#inbox.pending()) {
      const letter = this.#inbox.take(request);
      const isApplied = lifecycle.stateOf(this.run).requests.includes(request);
      try {
        if (letter && !isApplied) await this.#apply(letter, request);
        this.#inbox.answer(request);
      } catch (error) {
        this.#inbox.answer(request, VibeError.from(error).toJSON());
      }
    }
  }

  async #apply(letter: Letter, request?: string): Promise<void> {
    const { applyCommand } = await import("./commands/apply.ts");
    refuseLaterApproval(this.run, letter);
    const log = (...events: NewEvent[]): Promise<void> =>
      this.#workspace.journal.write(...events.map((event) => (request ? { ...event, request } : event)));
    const workspace = this.#workspace;
    const stop = async (but?: "agent"): Promise<void> => {
      await this.#stopDriver(but);
      await stopStages(workspace);
    };
    const context = { project: this.#project, services: this.#services, workspace, by: letter.by, log, stop };
    await applyCommand({ ...context, seeThrough: () => seeThrough(workspace) }, letter);
  }

  async #stopDriver(but?: "agent"): Promise<void> {
    this.#meanwhile.giveUp();
    this.#driver?.controller.abort(but && new TurnStopped());
    await this.#driver?.done;
    if (!but) await this.#crew.stop();
  }

  /** With no log to write to, the run is left as a dead owner would leave it, for the next reader to recover. The claim says why. */
  #fail(error: VibeError): void {
    if (this.#failure) return;
    this.#failure = error;
    void this.#act(() => this.#release());
  }

  async #release(): Promise<void> {
    this.#isReleased = true;
    this.#watcher?.close();
    clearInterval(this.#timer);
    this.#idleAgents.remove(this.#dismissAgent);
    // Whatever fails here is left to the next reader's recovery.
    await this.#stopDriver().catch(() => {});
    await this.#meanwhile.stop();
    if (this.run.status === "done" && !this.#failure && this.#hasDriven)
      await seeThrough(this.#workspace).catch(() => {});
    await this.#workspace.venue.leave();
    await this.#workspace.journal.close().catch(() => {});
    this.#claim.release(this.#failure?.message);
    this.#onReleased();
  }
}

function refuseLaterApproval({ approvals }: Run, { input }: Letter): void {
  const answered = Answer.safeParse(input, ONE_OFF).data?.approval;
  const why = whyUnanswerable(approvals.find(({ id }) => id === answered));
  if (why) throw new VibeError("wrong_state", why);
}
