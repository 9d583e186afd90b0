import { resolve } from "node:path";
import type { Installation } from "../agents/installation.ts";
import { LIMITS } from "../contract/limits.ts";
import { isRemote, LOCAL } from "../contract/runners.ts";
import { DEFAULT_CONCURRENCY } from "../contract/settings.ts";
import { Forges } from "../forges/forges.ts";
import { Git } from "../git/git.ts";
import { IdleAgents } from "../runs/idle-agents.ts";
import { RunManager } from "../runs/run-manager.ts";
import { Slots } from "../runs/slots.ts";
import { readUserConfig, tokenNamesIn } from "../store/config.ts";
import { rememberProject } from "../store/known-projects.ts";
import { Store } from "../store/layout.ts";
import { dataDirOf, userEnvironment, type Environment } from "../system/environment.ts";
import { realPathOf } from "../system/files.ts";
import type { Project } from "../tasks/project.ts";
import { concurrencyOf, openRunner } from "../tasks/runners.ts";
import { unattended } from "../workspace/environment.ts";
import type { ServeTools } from "../workspace/runners/place.ts";
import { Places } from "../workspace/runners/places.ts";
import { AgentCatalog } from "./agent-catalog.ts";
import { findProject, hasRuns, type Place } from "./find-project.ts";
import { HostedProject } from "./hosted-project.ts";

/** The engine in one process: the open projects, the user's agents, and one limit on how many runs work at once. */
export class Host {
  /** What agents, checks and git inherit, less the tokens of forges. A change to it applies to whatever starts next. */
  readonly env: Environment;
  readonly dataDir: string;
  readonly programs: string;
  readonly catalog: AgentCatalog;
  readonly #projects = new Map<string, HostedProject>();
  readonly #slots = new Map<string, Slots>();
  readonly #room = { slotsFor: (runner: string) => this.#slotsFor(runner), idleAgents: new IdleAgents() };
  readonly #closing = new AbortController();
  readonly #forges: Forges;
  #isStaying = false;

  /** @param programs The folder of Vibe's built programs, which is this module's own once it is bundled. */
  constructor(env: NodeJS.ProcessEnv, programs = import.meta.dirname) {
    this.env = userEnvironment(env);
    this.dataDir = realPathOf(dataDirOf(this.env));
    this.programs = programs;
    const { dataDir } = this;
    const forges = new Forges(this.env, dataDir, {
      sites: () => readUserConfig(dataDir).forges ?? [],
      tokenNames: tokenNamesIn(dataDir),
    });
    const installation: Installation = {
      dataDir,
      programs,
      get env(): Environment {
        return forges.envWithoutTokens;
      },
    };
    this.#forges = forges;
    this.catalog = new AgentCatalog(installation, this.#closing.signal);
  }

  /** For a host that stays: an agent then stays up for a while after its turn, ready for the next message. */
  keepAgents(limits: { most: number; ms: number } = { most: LIMITS.idleAgents, ms: LIMITS.idleMs }): this {
    this.#room.idleAgents.allow(limits);
    return this;
  }

  /** For a host that stays: it then acts on what comes due in each project that it opens. */
  keepWatch(): this {
    this.#isStaying = true;
    for (const project of this.#projects.values()) void project.watch();
    return this;
  }

  /** The project that holds a folder. Opening a project writes nothing and runs nothing of its own. */
  async open(folder: string): Promise<HostedProject> {
    return this.#projectAt((await findProject(resolve(folder), this.env, this.dataDir)).root);
  }

  /** As `open`, for the folder that this process was started in, which the agents of its new tasks are told of. */
  async enter(path: string | Place): Promise<HostedProject> {
    const { root, folder } = typeof path === "string" ? await findProject(resolve(path), this.env, this.dataDir) : path;
    const hosted = this.#projectAt(root);
    hosted.project.folder = folder;
    try {
      // So that the inbox finds a project that has moved, or whose runs are from an earlier Vibe.
      if (hasRuns(root)) rememberProject(this.dataDir, root);
    } catch {
      // Looking at runs must work on a full or read-only disk.
    }
    return hosted;
  }

  /** Interrupts the working runs that this host owns, stops their processes and ends every stream. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all([this.catalog, ...this.#projects.values()].map((part) => part.close()));
  }

  #projectAt(root: string): HostedProject {
    const { dataDir, programs } = this;
    const forges = this.#forges;
    const toolsFor =
      (run: string): ServeTools =>
      async (input, output) => {
        const { serveMcp } = await import("../mcp/stdio.ts");
        await serveMcp(async () => hosted.seam("mcp", true), run, { input, output });
      };
    const project: Project = {
      root,
      dataDir,
      programs,
      forges,
      store: new Store(root),
      places: new Places(({ settings }) => openRunner(project, settings), toolsFor),
      // These two are made each time, since the desktop app learns the user's environment after it has opened a project.
      get env(): Environment {
        return forges.envWithoutTokens;
      },
      get git(): Git {
        return new Git(root, unattended(forges.envWithoutTokens));
      },
    };
    const hosted: HostedProject =
      this.#projects.get(root) ??
      new HostedProject(new RunManager(project, this.#room, this.#closing.signal), this.catalog, this.#closing.signal);
    this.#projects.set(root, hosted);
    if (this.#isStaying) void hosted.watch();
    return hosted;
  }

  #slotsFor(runner: string): Slots {
    const name = isRemote(runner) ? runner : LOCAL;
    const slots = this.#slots.get(name) ?? new Slots(() => this.#concurrency(name));
    this.#slots.set(name, slots);
    return slots;
  }

  #concurrency(runner: string): number {
    try {
      return concurrencyOf(this.dataDir, runner);
    } catch {
      // Creating a run reports a broken config. It must not strand the runs that already wait.
      return DEFAULT_CONCURRENCY;
    }
  }
}
