import { EventEmitter } from "node:events";
import { basename } from "node:path";
import { messageOf } from "../engine/contract/errors.ts";
import { applyFeedUpdate, NO_RUNS, type KnownRuns } from "../engine/contract/feed.ts";
import type { Run } from "../engine/contract/run.ts";
import type { Seam } from "../engine/contract/seam.ts";
import type { Host } from "../engine/host/host.ts";
import type { HostedProject } from "../engine/host/hosted-project.ts";
import { afterLogin } from "./system/after-login.ts";

/** All that a window or the tray gets of a project. Its operations wait for the user's environment. */
export interface OpenProject {
  root: string;
  seam(by: "window" | "tray"): Seam;
}

export interface ProjectRun {
  root: string;
  /** The project's name. */
  project: string;
  run: Run;
}

interface Watch {
  known: KnownRuns;
  controller: AbortController;
}

/** `changed` carries the runs that have moved on. What a project held when it was opened is not among them. */
export class Projects extends EventEmitter<{ opened: [hosted: HostedProject]; changed: [news: ProjectRun[]] }> {
  readonly #host: Host;
  readonly #environmentKnown: Promise<void>;
  readonly #hosted = new Set<HostedProject>();
  readonly #watches = new Map<string, Watch>();

  constructor(host: Host, environmentKnown: Promise<void>) {
    super();
    this.#host = host;
    this.#environmentKnown = environmentKnown;
  }

  /** Opens the project that holds a folder, and follows its runs whether or not it has a window. */
  async open(folder: string): Promise<OpenProject> {
    const hosted = await this.#hostedAt(folder);
    this.emit("opened", hosted);
    this.follow(hosted.root);
    return this.#asOpen(hosted);
  }

  /** As `open`, for a project that the user has not asked for. It is neither followed nor served. */
  async reach(folder: string): Promise<OpenProject> {
    return this.#asOpen(await this.#hostedAt(folder));
  }

  follow(root: string): void {
    const hosted = [...this.#hosted].find((each) => each.root === root);
    if (hosted && !this.#watches.has(root)) void this.#watch(hosted);
  }

  async #hostedAt(folder: string): Promise<HostedProject> {
    const open = (): Promise<HostedProject> => this.#host.open(folder);
    // Opening runs git. Waiting for the shell would slow every start, and few users have git on their own PATH alone.
    const hosted = await open().catch(() => this.#environmentKnown.then(open));
    this.#hosted.add(hosted);
    return hosted;
  }

  #asOpen(hosted: HostedProject): OpenProject {
    return { root: hosted.root, seam: (by) => afterLogin(hosted.seam(by), this.#environmentKnown) };
  }

  unwatch(root: string): void {
    this.#watches.get(root)?.controller.abort();
    this.#watches.delete(root);
    this.emit("changed", []);
  }

  /** Every run of every watched project. */
  runs(): ProjectRun[] {
    return [...this.#watches].flatMap(([root, { known }]) => inProject(root, [...known.runs.values()]));
  }

  /** The runs that quitting would interrupt. */
  working(): ProjectRun[] {
    return [...this.#hosted].flatMap((hosted) => inProject(hosted.root, hosted.working()));
  }

  async #watch(hosted: HostedProject): Promise<void> {
    const { root } = hosted;
    const watch = { known: NO_RUNS, controller: new AbortController() };
    this.#watches.set(root, watch);
    let isFirst = true;
    try {
      for await (const update of hosted.seam("tray").feed(watch.controller.signal)) {
        const news = isFirst ? [] : update.runs;
        isFirst = false;
        watch.known = applyFeedUpdate(watch.known, update);
        this.emit("changed", inProject(root, news));
      }
    } catch (error) {
      console.error(`Stopped watching ${root}: ${messageOf(error)}`);
      this.unwatch(root);
    }
  }
}

function inProject(root: string, runs: Run[]): ProjectRun[] {
  return runs.map((run) => ({ root, project: basename(root), run }));
}
