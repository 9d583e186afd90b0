import { setTimeout as sleep } from "node:timers/promises";
import { ownIdentity, signalProcess } from "./identity.ts";
import { listProcesses, processesWith, startTimeOf, wordsOf, type ProcessEntry } from "./process-table.ts";
import { ownTurn } from "./wakeup.ts";

/**
 * Every process that Vibe starts for a run carries this variable, as `<run's uuid>/<host pid>/<host start>/<n>`, and
 * passes it on. It proves whose a process is after it has left its group, or outlived its host.
 */
export const MARK_VARIABLE = "VIBE_PROCESS";

const POLL_MS = 10;
const KILL_WAIT_MS = 5000;

let marks = 0;

export function newMark(uuid: string): string {
  const { pid, started } = ownIdentity();
  marks += 1;
  return `${uuid}/${pid}/${started}/${marks}`;
}

/** Marked processes, their descendants, and the members of the groups they lead. */
export class ProcessTree {
  readonly #isOurs: (mark: string) => boolean;
  /** Remembered between looks, as a child that cleared its environment has no other proof once its parent dies. */
  readonly #known = new Set<string>();
  readonly #groups = new Set<number>();
  readonly #isOwnChild: boolean;

  /** @param group The pid of a child of this process, if the tree is that child's. */
  constructor(isOurs: (mark: string) => boolean, group?: number) {
    this.#isOwnChild = group !== undefined;
    this.#isOurs = isOurs;
    if (group) this.#groups.add(group);
  }

  /** What a host that is now dead left running for a run. */
  static orphansOf(uuid: string): ProcessTree {
    return new ProcessTree((mark) => {
      const [run, pid, started] = mark.split("/");
      return run === uuid && startTimeOf(Number(pid)) !== started;
    });
  }

  members(): ProcessEntry[] {
    // What this process started is no older than itself. Only Linux gives a start time that compares as a number.
    const earliest = this.#isOwnChild ? Number(ownIdentity().started) : 0;
    const table = listProcesses().filter(({ pid, started }) => pid !== process.pid && !(Number(started) < earliest));
    const marked = processesWith(MARK_VARIABLE, table).filter(({ value }) => this.#isOurs(value));
    const found = new Set([
      ...marked.map(({ entry }) => entry),
      ...table.filter((entry) => this.#known.has(keyOf(entry)) || this.#groups.has(entry.group)),
    ]);
    // A set's iterator also visits what is added along the way.
    for (const member of found) {
      for (const entry of table) if (entry.parent === member.pid || entry.group === member.pid) found.add(entry);
    }
    // A group's number is only safe from reuse while the group has members.
    this.#groups.clear();
    for (const member of found) {
      this.#known.add(keyOf(member));
      if (member.group === member.pid) this.#groups.add(member.group);
    }
    return [...found];
  }

  /** Gives the members that have a word on their command line some time to end by themselves. */
  async outwait(word: string, timeoutMs: number): Promise<void> {
    const isRunning = (): boolean => this.members().some(({ pid }) => wordsOf(pid).includes(word));
    for (const deadline = Date.now() + timeoutMs; isRunning() && Date.now() < deadline;) await sleep(POLL_MS);
  }

  /**
   * SIGTERM, then SIGKILL for whatever is left after the grace period. Resolves once all are gone.
   *
   * @param spared A process that stays, with its descendants.
   * @param request In place of SIGTERM, which an interactive shell ignores.
   */
  async stop(
    graceMs: number,
    { spared, request = "SIGTERM" }: { spared?: number; request?: NodeJS.Signals } = {},
  ): Promise<void> {
    const killAt = Date.now() + graceMs;
    const terminated = new Set<string>();
    while (Date.now() < killAt + KILL_WAIT_MS) {
      await ownTurn();
      const left = without(this.members(), spared);
      if (left.length === 0) return;
      for (const entry of left) {
        if (Date.now() >= killAt) signalProcess(entry.pid, "SIGKILL");
        else if (!terminated.has(keyOf(entry))) signalProcess(entry.pid, request);
        terminated.add(keyOf(entry));
      }
      await sleep(POLL_MS);
    }
  }
}

/** The members that are neither that process nor descend from it. */
export function without(members: ProcessEntry[], ancestor: number | undefined): ProcessEntry[] {
  const family = new Set([ancestor]);
  for (const pid of family) for (const entry of members) if (entry.parent === pid) family.add(entry.pid);
  return members.filter(({ pid }) => !family.has(pid));
}

function keyOf({ pid, started }: ProcessEntry): string {
  return `${pid}/${started}`;
}
