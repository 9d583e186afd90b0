import { isKnownDead, ownIdentity } from "./identity.ts";
import { system } from "./os/index.ts";
import type { Enclosure, ProcessEntry } from "./os/operating-system.ts";
import { familyOf } from "./os/pids.ts";
import { listProcesses } from "./process-table.ts";
import { Wakeup } from "./wakeup.ts";

/**
 * Every process that Vibe starts for a run carries this variable, as `<run's uuid>/<host pid>/<host start>/<n>`, and
 * passes it on. It proves whose a process is after it has left its group, or outlived its host.
 */
export const MARK_VARIABLE = "VIBE_PROCESS";

const FIRST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 100;
const KILL_WAIT_MS = 5000;

let marks = 0;

export function newMark(uuid: string): string {
  const { pid, started } = ownIdentity();
  marks += 1;
  return `${uuid}/${pid}/${started}/${marks}`;
}

/** A child of this process, whose tree it is. */
interface Root {
  pid: number;
  exited: Promise<unknown>;
  enclosure: Enclosure | undefined;
}

/** Marked processes, their descendants, and the members of the groups they lead. */
export class ProcessTree {
  readonly #isOurs: (mark: string) => boolean;
  /** Remembered between looks, as a child that cleared its environment has no other proof once its parent dies. */
  readonly #known = new Set<string>();
  readonly #groups = new Set<number>();
  readonly #root: Root | undefined;

  constructor(isOurs: (mark: string) => boolean, root?: Root) {
    this.#isOurs = isOurs;
    this.#root = root;
    if (root) this.#groups.add(root.pid);
  }

  /** What a host that is now dead left running for a run. */
  static orphansOf(uuid: string): ProcessTree {
    return new ProcessTree((mark) => {
      const [run, pid, started] = mark.split("/");
      return run === uuid && started !== undefined && isKnownDead(Number(pid), started);
    });
  }

  async members(): Promise<ProcessEntry[]> {
    const table = await listProcesses(MARK_VARIABLE, this.#root ? "new" : "all");
    const enclosed = new Set(this.#root?.enclosure?.pids());
    const found = new Set(
      table.filter(
        (entry) =>
          this.#known.has(keyOf(entry)) ||
          this.#groups.has(entry.group) ||
          enclosed.has(entry.pid) ||
          (entry.value !== undefined && this.#isOurs(entry.value)),
      ),
    );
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
    await this.#watch(timeoutMs, (members) => members.some(({ words }) => words().includes(word)));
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
    await this.#watch(graceMs + KILL_WAIT_MS, (members) => {
      const left = without(members, spared);
      for (const entry of left) {
        if (Date.now() >= killAt) system.processes.signal(entry, "SIGKILL");
        else if (!terminated.has(keyOf(entry))) system.processes.signal(entry, request);
        terminated.add(keyOf(entry));
      }
      return left.length > 0;
    });
  }

  /** Looks less and less often, and at once when the child ends, which is mostly the last that there is to see. */
  async #watch(timeoutMs: number, goesOn: (members: ProcessEntry[]) => boolean): Promise<void> {
    const deadline = Date.now() + timeoutMs;
    const wakeup = new Wakeup();
    void this.#root?.exited.then(wakeup.ring);
    for (let pauseMs = FIRST_PAUSE_MS; goesOn(await this.members()) && Date.now() < deadline;) {
      await wakeup.sleep(pauseMs);
      pauseMs = Math.min(pauseMs * 1.5, LONGEST_PAUSE_MS);
    }
  }
}

/** The members that are neither that process nor descend from it. */
export function without(members: ProcessEntry[], ancestor: number | undefined): ProcessEntry[] {
  const family = ancestor === undefined ? undefined : familyOf(members, ancestor);
  return members.filter(({ pid }) => !family?.has(pid));
}

function keyOf({ pid, started }: ProcessEntry): string {
  return `${pid}/${started}`;
}
