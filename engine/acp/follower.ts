import type { SessionUpdate } from "@agentclientprotocol/sdk";
import { EventEmitter, once } from "node:events";
import { applyEvent } from "../contract/fold.ts";
import type { Run } from "../contract/run.ts";
import type { Seam } from "../contract/seam.ts";
import type { Transcript } from "./transcript.ts";

interface Following {
  seam: Seam;
  transcript: Transcript;
  /** The run as it is now. */
  run: Run;
  /** Whether to tell of the events that it has had so far. */
  replays: boolean;
  send: (updates: SessionUpdate[]) => Promise<void>;
  /** Called after each batch of later events has been told. */
  onChange: (run: Run) => Promise<void>;
}

/** Tells an editor of one run's events, whichever process has the run, until it is stopped. */
export class Follower {
  /** As far as the editor has been told, once that is as far as it was at the start. */
  run: Run;
  readonly #stopping = new AbortController();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #isCaughtUp = false;
  #ending: { error: unknown } | undefined;

  constructor(following: Following) {
    this.run = following.run;
    void this.#follow(following).then(
      () => this.#end(new Error(`Vibe has stopped following ${this.run.id}. Load the session again.`)),
      (error: unknown) => this.#end(error),
    );
  }

  get hasEnded(): boolean {
    return this.#ending !== undefined;
  }

  /** Resolves once the editor has been told of a state of the run that `isReached`. */
  async until(isReached: (run: Run) => boolean, signal?: AbortSignal): Promise<Run> {
    while (!this.#isCaughtUp || !isReached(this.run)) {
      if (this.#ending) throw this.#ending.error;
      await once(this.#changes, "change", { signal });
    }
    return this.run;
  }

  /** Has each `until` look again, for a reason that is not in the log. */
  poke(): void {
    this.#changes.emit("change");
  }

  stop(): void {
    this.#stopping.abort();
  }

  async #follow({ seam, transcript, run: known, replays, send, onChange }: Following): Promise<void> {
    const { signal } = this.#stopping;
    let folded: Run | undefined;
    for await (const envelopes of seam.subscribe(known.id, 0, signal)) {
      for (const envelope of envelopes) {
        if (signal.aborted) return;
        folded = applyEvent(folded, envelope);
        const updates = await transcript.add(envelope, folded);
        if (replays || envelope.seq > known.seq) await send(updates);
      }
      if (!folded || folded.seq < known.seq) continue;
      this.#isCaughtUp = true;
      // `known` can say more than its log does, as of a run that stopped on a full disk.
      if (folded.seq > known.seq) await onChange((this.run = folded));
      this.poke();
    }
  }

  #end(error: unknown): void {
    this.#ending = { error };
    this.poke();
  }
}
