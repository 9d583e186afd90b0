import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import type { NewEvent } from "../../contract/events.ts";
import type { Pause } from "../../contract/pause.ts";
import type { Run } from "../../contract/run.ts";
import { commonDirOf } from "../../git/git-dirs.ts";
import type { RunFolder } from "../../store/layout.ts";
import { unlessAborted } from "../../system/wakeup.ts";
import type { Lease } from "./lease.ts";
import { Place } from "./place.ts";
import type { Places } from "./places.ts";
import type { PlaceRequest, Runner } from "./runner.ts";

/** A runner that has just not answered is not asked again by each step of a clean-up. */
const RETRY_MS = 15_000;

/**
 * The ids go first, so that half a clone can't pass for edits. The lease removes its own folder as it ends, and then the run's.
 */
const EMPTY_PLACE = `
cd "$folder" || exit
rm -f ./*.git/VIBE_ID
for each in *; do
  case $each in lease-*) ;; *) chmod -R u+rwX "$each" 2>/dev/null; rm -rf "$each" || exit ;; esac
done`;

/** Who stays in a run's place: its owner, or the host of a shell or a dev server. */
export interface Guest {
  folder: RunFolder;
  /** The run as it is now. */
  run: () => Run | Promise<Run>;
  tell: (...events: NewEvent[]) => void;
}

/** One guest's hold on a run's place, from its first use until it leaves. */
export class Stay {
  readonly guest: Guest;
  /** Why the lease that it last had was cut off. */
  loss: Pause | undefined;
  /** Known from its first use. */
  runner: Runner | undefined;
  readonly #places: Places;
  #place: Place | undefined;
  #lease: Lease | undefined;
  #leaving = Promise.resolve();
  #failure: { error: unknown; at: number } | undefined;

  constructor(places: Places, guest: Guest) {
    this.#places = places;
    this.guest = guest;
  }

  /** Unless it has none, or has lost it. */
  get lease(): Lease | undefined {
    return this.#place?.lease;
  }

  /** Holds the place, and has it to itself for the work. */
  async exclusively<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    await unlessAborted(this.#leaving, signal);
    const { folder } = this.guest;
    const place = (this.#place = this.#places.hold(folder, this, (tools) => new Place(folder, tools)));
    return place.exclusively(async () => {
      if (!this.lease || !this.runner) this.runner = await this.#places.runnerFor(await this.guest.run());
      return work();
    }, signal);
  }

  /** As `exclusively`, but only if it is still in the place by then. */
  async ifInside(work: (lease: Lease) => Promise<void>): Promise<void> {
    await this.#place?.exclusively(async () => this.lease && work(this.lease));
  }

  /** This and the next two are for inside `exclusively`. */
  async enter(signal: AbortSignal): Promise<Lease> {
    this.loss = this.#failure = undefined;
    return (await this.#connect("enter", signal)) as Lease;
  }

  /** Undefined if the place is gone. */
  async reenter(): Promise<Lease | undefined> {
    if (this.#failure && !this.lease && performance.now() - this.#failure.at < RETRY_MS) throw this.#failure.error;
    return this.#connect("reenter", new AbortController().signal);
  }

  /** Empties the run's folder there, and has the runner remove the rest. */
  async removePlace(): Promise<void> {
    await this.lease?.ask(EMPTY_PLACE, { folder: this.lease.folder });
    await this.#disconnect();
    await this.runner?.remove(await this.#request(new AbortController().signal));
  }

  /**
   * Never rejects. What can't be fetched now stays there, for the next to enter.
   *
   * @param asLast Is done first, if nobody else is in the place.
   */
  leave(asLast: () => Promise<void>): Promise<void> {
    return (this.#leaving = this.#leaving.then(() => this.#leave(asLast)).catch(() => {}));
  }

  async #leave(asLast: () => Promise<void>): Promise<void> {
    const place = this.#place;
    await place?.exclusively(async () => {
      const isAlone = (): boolean => place.holders.size === 1;
      try {
        if (isAlone() && !place.hasOtherHosts) await asLast();
      } finally {
        if (isAlone()) await this.#disconnect();
        place.holders.delete(this);
        this.#place = this.#lease = this.loss = this.#failure = undefined;
        this.#places.forget(this.guest.folder);
      }
    });
  }

  async #connect(way: "enter" | "reenter", signal: AbortSignal): Promise<Lease | undefined> {
    const request = await this.#request(signal);
    const lease = await this.#place?.connect(this.runner as Runner, way, request).catch((error: unknown) => {
      if (!signal.aborted) this.#failure = { error, at: performance.now() };
      throw error;
    });
    if (lease && lease !== this.#lease)
      lease.ended.addEventListener("abort", () => {
        if (this.#lease === lease) this.loss = lease.ended.reason as Pause;
      });
    return (this.#lease = lease);
  }

  async #disconnect(): Promise<void> {
    this.#lease = undefined;
    await this.#place?.disconnect();
  }

  async #request(signal: AbortSignal): Promise<PlaceRequest> {
    const { folder, tell } = this.guest;
    const { id, uuid } = await this.guest.run();
    return { run: id, uuid, project: projectKeyOf(folder.store.root), tell, signal };
  }
}

/** It stays the same when the project is moved, and differs in a copy. */
export function projectKeyOf(root: string): string {
  const { ino } = statSync(commonDirOf(root) ?? root, { bigint: true });
  return createHash("sha256").update(String(ino)).digest("hex").slice(0, 16);
}
