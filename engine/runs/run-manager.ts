import { detourOf } from "../contract/decide.ts";
import { VibeError } from "../contract/errors.ts";
import { fold } from "../contract/fold.ts";
import { refuseLaterRun, whyOnlyShown } from "../contract/later.ts";
import type { Parsed } from "../contract/operations.ts";
import { isWorking, type Run } from "../contract/run.ts";
import { SCHEMA } from "../contract/values.ts";
import { failureIn, holderOf } from "../store/claim.ts";
import type { Letter } from "../store/inbox.ts";
import { noSuchRun, type RunFolder } from "../store/layout.ts";
import { loadRun } from "../store/snapshot.ts";
import { stampOf } from "../system/files.ts";
import type { ProcessIdentity } from "../system/identity.ts";
import type { Project } from "../tasks/project.ts";
import { endLost, lostServices } from "../workspace/services/marks.ts";
import type { Held } from "./claiming.ts";
import { refuseForeignRun } from "./foreign.ts";
import { needsRecovery, NOT_SAVED } from "./needs-recovery.ts";
import type { Room, RunOwner } from "./run-owner.ts";
import { Services } from "./services/services.ts";

const HOST_GONE = "The process that was driving this run has ended.";

/** A project's runs, whoever owns them: reads them truthfully, and gets commands to their owners. */
export class RunManager {
  readonly project: Project;
  readonly room: Room;
  readonly services: Services;
  /** Aborts when the host closes. */
  readonly closing: AbortSignal;
  readonly #owners = new Map<string, RunOwner>();
  readonly #recoveries = new Map<string, Promise<void>>();
  /** The runs that are done, by folder. There can be thousands, every feed reads them all, and they seldom change. */
  readonly #done = new Map<string, { stamp: string; run: Run }>();
  /** Work that may yet take a claim, which closing waits for. */
  readonly #claiming = new Set<Promise<unknown>>();

  constructor(project: Project, room: Room, closing: AbortSignal) {
    this.room = room;
    this.project = project;
    this.services = new Services(this);
    this.closing = closing;
  }

  /** The runs that closing the host would interrupt. */
  working(): Run[] {
    return this.owned().filter(isWorking);
  }

  owned(): Run[] {
    return [...this.#owners.values()].map(({ run }) => run);
  }

  /** This host's hold on a run, if it has one now. */
  ownerOf(id: string): RunOwner | undefined {
    return this.#owners.get(id);
  }

  /** The run as it is now, recovered first if a host of its has died. Undefined while it is still being created. */
  async read(folder: RunFolder): Promise<Run | undefined> {
    const run = await this.#readRecovered(folder);
    const lost = run ? lostServices(folder, run) : [];
    if (!run || lost.length === 0) return run;
    const endings = await endLost(folder, run, lost);
    this.#owners.get(folder.id)?.wake();
    if (!holderOf(folder.claims)) await this.#recoverOnce(folder).catch(() => {});
    // A live owner logs these in a moment. The status must be true until then, and where nobody can.
    const latest = (await loadRun(folder)) ?? run;
    const { seq, updated_at: at } = latest;
    return fold(
      endings.map((event) => ({ schema: SCHEMA, seq, at, event: { ...event, run: run.id } })),
      latest,
    );
  }

  async #readRecovered(folder: RunFolder): Promise<Run | undefined> {
    const run = await this.#load(folder);
    if (!run || !(await needsRecovery(run, this.project.dataDir))) return run;
    if (holderOf(folder.claims) && !holderOf(folder.recovery)) return run;
    if (whyOnlyShown(run)) return isWorking(run) ? asInterrupted(run, HOST_GONE) : run;
    try {
      await this.#recoverOnce(folder);
      return await loadRun(folder);
    } catch (error) {
      await (await import("../workspace/mend.ts")).stopOrphans(run);
      if (!isWorking(run) && !detourOf(run)) return run;
      // The status must be true even where it can't be stored, as on a full disk.
      const failure = failureIn(folder.claims);
      if (failure) return asInterrupted(run, `${NOT_SAVED} ${failure}`);
      return asInterrupted(run, `${HOST_GONE} Its log can't be written. ${VibeError.from(error).message}`);
    }
  }

  /** @param ref A run's id, the number of a task that has one run, or a run's folder, which saves looking for it. */
  async find(ref: string | RunFolder): Promise<{ folder: RunFolder; run: Run }> {
    const folder = typeof ref === "string" ? this.project.store.locate(ref) : ref;
    const run = await this.read(folder);
    if (!run) throw noSuchRun(folder.id);
    return { folder, run };
  }

  /** Creates a task with a run for each entrant, and starts them unless they are drafts. */
  create(input: Parsed<"race">, by: string): Promise<Run[]> {
    return this.#whileOpen(async () => {
      const { RunOwner } = await import("./run-owner.ts");
      const source = input.from === undefined ? undefined : (await this.find(input.from)).run;
      const created = await (await import("./claiming.ts")).claimNewRuns(this.project, input, source);
      for (const { workspace } of source ? created : []) {
        // A source whose owner doesn't answer is still forked, or briefed from.
        await this.command(source?.id ?? "", { name: "carryOn", input: { to: workspace.journal.run.id }, by }).catch(
          () => {},
        );
      }
      return Promise.all(
        created.map(async (held) => {
          const run = held.workspace.journal.stored;
          const owner = this.#own(held, RunOwner);
          owner.wake();
          if (input.draft) await owner.released;
          return run;
        }),
      );
    });
  }

  /**
   * Has the run's owner apply a command. If it has none, this host becomes the owner and carries the run on.
   *
   * @param isUntracked Whether the caller has just seen that git doesn't track the log, so that git isn't asked again.
   */
  async command(ref: string | RunFolder, letter: Letter, force = false, { isUntracked = false } = {}): Promise<Run> {
    const { folder, run: before } = await this.find(ref);
    refuseLaterRun(before);
    folder.refuseLinks();
    const owner = this.#owners.get(folder.id) ?? (await this.#tryToOwn(folder, isUntracked));
    const run = await owner?.submit(letter);
    if (run) return run;
    const { deliver } = await import("./delivery.ts");
    await deliver(folder, {
      letter,
      force,
      tryToOwn: async (despite) => (await this.#tryToOwn(folder, isUntracked, despite))?.wake(),
    });
    return (await this.find(folder)).run;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#claiming, this.services.close()]);
    await Promise.all([...this.#owners.values()].map((owner) => owner.close()));
  }

  async #load(folder: RunFolder): Promise<Run | undefined> {
    const stamp = stampOf(folder.log);
    const known = this.#done.get(folder.path);
    if (known?.stamp === stamp) return known.run;
    const run = await loadRun(folder);
    if (run?.status === "done") this.#done.set(folder.path, { stamp, run });
    return run;
  }

  #tryToOwn(folder: RunFolder, isUntracked: boolean, despite?: ProcessIdentity): Promise<RunOwner | undefined> {
    return this.#whileOpen(async () => {
      if (!despite && holderOf(folder.claims)) return undefined;
      const [{ claimRun }, { RunOwner }] = await Promise.all([import("./claiming.ts"), import("./run-owner.ts")]);
      if (!isUntracked) await refuseForeignRun(this.project.git, folder);
      const held = await claimRun(this.project, folder, despite);
      return held && this.#own(held, RunOwner);
    });
  }

  #recoverOnce(folder: RunFolder): Promise<void> {
    const recovery =
      this.#recoveries.get(folder.id) ??
      this.#whileOpen(async () => (await import("./claiming.ts")).recoverRun(this.project, folder)).finally(() =>
        this.#recoveries.delete(folder.id),
      );
    this.#recoveries.set(folder.id, recovery);
    return recovery;
  }

  /** @param Owner Is loaded by the caller, since a host that only reads runs never needs it. */
  #own({ workspace, claim }: Held, Owner: typeof RunOwner): RunOwner {
    const { id } = workspace.journal.folder;
    const owner = new Owner(this.project, this.room, this.services, workspace, claim);
    this.#owners.set(id, owner);
    void owner.released.then(() => {
      if (this.#owners.get(id) === owner) this.#owners.delete(id);
    });
    return owner;
  }

  async #whileOpen<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.closing.aborted) throw new VibeError("wrong_state", "Vibe is closing. Try again once it has restarted.");
    const working = work();
    this.#claiming.add(working);
    return working.finally(() => this.#claiming.delete(working));
  }
}

/** A working run with no owner, whose log can't be made to say so. */
function asInterrupted(run: Run, reason: string): Run {
  return { ...run, status: "interrupted", approvals: [], reason };
}
