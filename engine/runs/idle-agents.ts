/** Limits how many agents a host keeps up between turns, and for how long. Until it is told otherwise, it keeps none. */
export class IdleAgents {
  #limits = { most: 0, ms: 0 };
  /** How to stop each, with the one that has waited longest first. */
  readonly #timers = new Map<() => void, NodeJS.Timeout>();

  get areKept(): boolean {
    return this.#limits.most > 0;
  }

  allow(limits: { most: number; ms: number }): void {
    this.#limits = limits;
  }

  /** Calls `stop` once the agent's time is up, or its room is needed. Adding it again changes nothing. */
  add(stop: () => void): void {
    if (this.#timers.has(stop)) return;
    this.#timers.set(
      stop,
      setTimeout(() => this.#expire(stop), this.#limits.ms),
    );
    for (const oldest of this.#timers.keys()) if (this.#timers.size > this.#limits.most) this.#expire(oldest);
  }

  remove(stop: () => void): void {
    clearTimeout(this.#timers.get(stop));
    this.#timers.delete(stop);
  }

  #expire(stop: () => void): void {
    this.remove(stop);
    stop();
  }
}
