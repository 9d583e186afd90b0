import { resolve } from "node:path";
import { writeCommand } from "../agents/integrate/stable-command.ts";
import { DEFAULT_CONCURRENCY } from "../contract/settings.ts";
import { Git } from "../git/git.ts";
import { readUserConfig } from "../store/config.ts";
import { Store } from "../store/layout.ts";
import { dataDirOf, userEnvironment, type Environment } from "../system/environment.ts";
import { realPathOf } from "../system/files.ts";
import { findProject } from "./find-project.ts";
import { Machine } from "./agent-catalog.ts";
import { RunManager } from "./hosted-project.ts";
import { unattended } from "../workspace/environment.ts";
import { Slots } from "../runs/slots.ts";

/** The engine in one process: a run manager for each open project, and one limit on how many runs work at once. */
export class Host {
  /** What agents, checks and git inherit. A change to it applies to whatever starts next. */
  readonly env: Environment;
  readonly dataDir: string;
  readonly programs: string;
  readonly machine: Machine;
  readonly #managers = new Map<string, RunManager>();
  readonly #slots = new Slots(() => this.#concurrency());
  readonly #closing = new AbortController();

  /** @param programs The folder of Vibe's built programs, which is this module's own once it is bundled. */
  constructor(env: NodeJS.ProcessEnv, programs = import.meta.dirname) {
    this.env = userEnvironment(env);
    this.dataDir = realPathOf(dataDirOf(this.env));
    this.programs = programs;
    this.machine = new Machine(this, this.#closing.signal);
  }

  /** Points `$VIBE_DATA_DIR/bin/vibe` at this copy of Vibe. A program calls it as it starts. */
  provideCommand(): this {
    try {
      writeCommand(this);
    } catch {
      // Looking at runs must work on a full or read-only disk. Whatever needs the command tries again, and reports.
    }
    return this;
  }

  /** The manager of the project that holds a folder. Opening a project writes nothing and runs nothing of its own. */
  async open(folder: string): Promise<RunManager> {
    return this.#managerOf((await findProject(resolve(folder), this.env, this.dataDir)).root);
  }

  /** As `open`, for the folder that this process was started in, which the agents of its new tasks are told of. */
  async enter(path: string): Promise<RunManager> {
    const { root, folder } = await findProject(resolve(path), this.env, this.dataDir);
    const manager = this.#managerOf(root);
    manager.project.folder = folder;
    return manager;
  }

  /** Interrupts the working runs that this host owns, stops their processes and ends every stream. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all([this.machine, ...this.#managers.values()].map((part) => part.close()));
  }

  #managerOf(root: string): RunManager {
    const { env, dataDir, programs } = this;
    const project = {
      root,
      env,
      dataDir,
      programs,
      store: new Store(root),
      // Made each time, since the desktop app learns the user's environment after it has opened a project.
      get git(): Git {
        return new Git(root, unattended(env));
      },
      slots: this.#slots,
      machine: this.machine,
    };
    const manager = this.#managers.get(root) ?? new RunManager(project, this.#closing.signal);
    this.#managers.set(root, manager);
    return manager;
  }

  #concurrency(): number {
    try {
      return readUserConfig(this.dataDir).concurrency ?? DEFAULT_CONCURRENCY;
    } catch {
      // Creating a run reports a broken config. It must not strand the runs that already wait.
      return DEFAULT_CONCURRENCY;
    }
  }
}
