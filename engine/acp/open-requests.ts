import type { Approval, Run } from "../contract/run.ts";
import { isRequest } from "../contract/values.ts";

/** Which of a run's requests are with the editor. Each is put to it once, and taken back if it is settled elsewhere. */
export class OpenRequests {
  readonly #ask: (run: Run, approval: Approval, withdrawn: AbortSignal) => Promise<boolean>;
  readonly #onUnanswered: () => void;
  readonly #open = new Map<string, AbortController>();
  readonly #unanswered = new Set<string>();

  /** @param ask Says whether the run got an answer. */
  constructor(
    ask: (run: Run, approval: Approval, withdrawn: AbortSignal) => Promise<boolean>,
    onUnanswered: () => void,
  ) {
    this.#ask = ask;
    this.#onUnanswered = onUnanswered;
  }

  /** A gate is no request: a client may be set to approve every one of those. */
  sync(run: Run): void {
    const pending = new Map(
      run.approvals.filter(({ kind }) => isRequest(kind)).map((each) => [keyOf(run, each), each]),
    );
    this.#withdraw((key) => !pending.has(key));
    for (const [key, approval] of pending) {
      if (this.#open.has(key)) continue;
      const withdrawal = new AbortController();
      this.#open.set(key, withdrawal);
      void this.#ask(run, approval, withdrawal.signal).then((isAnswered) => {
        if (isAnswered || withdrawal.signal.aborted) return;
        this.#unanswered.add(key);
        this.#onUnanswered();
      });
    }
  }

  /** Whether the run waits on a request that only a command can answer now. */
  isStuck(run: Run): boolean {
    return run.approvals.length > 0 && run.approvals.every((approval) => this.#unanswered.has(keyOf(run, approval)));
  }

  withdrawAll(): void {
    this.#withdraw(() => true);
  }

  #withdraw(isOver: (key: string) => boolean): void {
    for (const [key, withdrawal] of this.#open) {
      if (!isOver(key)) continue;
      withdrawal.abort();
      this.#open.delete(key);
      this.#unanswered.delete(key);
    }
  }
}

function keyOf(run: Run, approval: Approval): string {
  return `${run.id}-${approval.id}`;
}
