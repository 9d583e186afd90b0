import { messageOf, VibeError } from "../../contract/errors.ts";
import type { Run } from "../../contract/run.ts";
import { tryClaim } from "../../store/claim.ts";
import type { Letter } from "../../store/inbox.ts";
import type { RunFolder } from "../../store/layout.ts";
import { loadRun } from "../../store/snapshot.ts";
import type { Exit } from "../../system/supervisor.ts";
import { TIMED_OUT, within } from "../../system/wakeup.ts";
import type { Project } from "../../tasks/project.ts";
import { claimsOf, forgetClaims, killServices, type Ending } from "../../workspace/services/marks.ts";

const LOOK_MS = 500;
const HOST_CLOSED: Ending = { reason: "ended with the Vibe process that had it", failed: false };

export interface Program {
  exited: Promise<Exit>;
  stop: () => Promise<void>;
}

export interface Hosting<Started extends Program> {
  id: string;
  /** The run that it is for. A shell in the project's own checkout has none, and so no claim and no event. */
  of?: { folder: RunFolder; run: Run; announce: () => Promise<unknown> };
  start: () => Started;
  /** Gives up what was held for the program, once that is gone. */
  release?: () => Promise<void>;
}

interface Runs {
  project: Project;
  closing: AbortSignal;
  read: (folder: RunFolder) => Promise<unknown>;
  command: (folder: RunFolder, letter: Letter) => Promise<Run>;
}

/** The shells and dev servers that one host has for one project. None outlives it. */
export class Services {
  readonly project: Project;
  readonly #runs: Runs;
  readonly #stoppers = new Map<string, AbortController>();
  readonly #lives = new Map<string, Promise<unknown>>();
  #isClosed = false;

  constructor(runs: Runs) {
    this.project = runs.project;
    this.#runs = runs;
  }

  /** Aborts when the host closes. */
  get closing(): AbortSignal {
    return this.#runs.closing;
  }

  /** Gets a command to a run's owner. */
  tell(folder: RunFolder, letter: Letter): Promise<Run> {
    return this.#runs.command(folder, letter);
  }

  /** Starts a program once the run's log has it, and keeps it for as long as the log does. */
  async host<Started extends Program>({ id, of, start, release }: Hosting<Started>): Promise<Started> {
    this.#requireOpen();
    of?.folder.refuseLinks();
    const claim = of && tryClaim(claimsOf(of.folder, id));
    const letGo = async (ending: Ending): Promise<void> => {
      claim?.release(JSON.stringify(ending));
      // Reading the run is what gets the ending into its log.
      if (of && !this.#isClosed) await this.#runs.read(of.folder).catch(() => {});
    };
    try {
      await of?.announce();
      this.#requireOpen();
      const program = start();
      const stopper = new AbortController();
      const life = this.#keep(program, { id, of, start, release }, stopper.signal).then(letGo);
      this.#stoppers.set(id, stopper);
      this.#lives.set(id, life);
      void life.then(() => [this.#stoppers, this.#lives].map((map) => map.delete(id)));
      return program;
    } catch (error) {
      // The caller may be the run's owner, which that read must not be made to wait for.
      void letGo({ reason: `could not be started (${messageOf(error)})`, failed: true });
      if (of && !(await isListed(of.folder, id))) forgetClaims(of.folder, id);
      throw error;
    }
  }

  has(id: string): boolean {
    return this.#lives.has(id);
  }

  /** Resolves once a service of this host's is gone, with all that it started. */
  async ended(id: string): Promise<void> {
    await this.#lives.get(id);
  }

  async stop(id: string, ending: Ending = { reason: "was closed", failed: false }): Promise<void> {
    this.#stoppers.get(id)?.abort(ending);
    await this.ended(id);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#lives.keys()].map((id) => this.stop(id, HOST_CLOSED)));
  }

  #requireOpen(): void {
    if (this.#isClosed) throw new VibeError("wrong_state", "Vibe is closing. Try again once it has restarted.");
  }

  /** Never rejects. */
  async #keep(program: Program, { id, of, release }: Hosting<Program>, signal: AbortSignal): Promise<Ending> {
    let ending: Ending | undefined;
    while (!ending) {
      const exit = await within(LOOK_MS, program.exited, signal).catch(() => undefined);
      if (!exit) ending = signal.reason as Ending;
      else if (exit !== TIMED_OUT) ending = { reason: exit.description, failed: exit.code !== 0 };
      else if (of && !(await isListed(of.folder, id))) ending = { reason: "was stopped", failed: false };
    }
    if (of) await killServices(of.run, id).catch(() => {});
    await program.stop().catch(() => {});
    await release?.();
    return ending;
  }
}

/** A log that can't be read for the moment is no reason to stop anything. */
function isListed(folder: RunFolder, id: string): Promise<boolean> {
  return loadRun(folder).then(
    (run) => run?.services.some((service) => service.id === id) ?? false,
    () => true,
  );
}
