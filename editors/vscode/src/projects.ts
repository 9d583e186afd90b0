import { EventEmitter, workspace, type Disposable, type Uri } from "vscode";
import { VibeClient } from "../../../engine/client/client.ts";
import { findServer, repositoryOf } from "../../../engine/client/local.ts";
import { actionsOf, type RunAction } from "../../../engine/contract/actions.ts";
import type { AgentStatus } from "../../../engine/contract/agents.ts";
import { applyFeedUpdate, NO_RUNS } from "../../../engine/contract/feed.ts";
import { runsOfTask } from "../../../engine/contract/race.ts";
import type { Run } from "../../../engine/contract/run.ts";
import { showError } from "./messages.ts";

export interface ProjectRun {
  project: Project;
  run: Run;
}

/** One repository of the workspace, followed through whichever server has it open. */
export class Project implements Disposable {
  readonly root: string;
  readonly client: VibeClient;
  known = NO_RUNS;
  #agents: AgentStatus[] | undefined;
  readonly #closed = new AbortController();
  readonly #onChange: () => void;

  constructor(root: string, onChange: () => void) {
    this.root = root;
    this.#onChange = onChange;
    this.client = new VibeClient({ endpoint: () => findServer(root), name: "editor", onStateChange: onChange });
    this.#follow().catch(showError);
  }

  get isConnected(): boolean {
    return this.client.state === "connected";
  }

  /** What can be done to one of its runs now. */
  actionsOf(run: Run): RunAction[] {
    const { runs } = this.known;
    return actionsOf(run, {
      race: runsOfTask(runs.values(), run.task),
      agents: this.#agents,
      parent: runs.get(run.parent ?? ""),
    });
  }

  dispose(): void {
    this.#closed.abort();
  }

  /** Until it succeeds, every agent is taken to have a CLI of its own. */
  async #readAgents(): Promise<void> {
    this.#agents = await this.client.call("agents", {}).catch(() => undefined);
    if (this.#agents) this.#onChange();
  }

  async #follow(): Promise<void> {
    for await (const update of this.client.feed(this.#closed.signal)) {
      this.known = applyFeedUpdate(this.known, update);
      this.#onChange();
      if (!this.#agents) void this.#readAgents();
    }
  }
}

/** The projects of the workspace's folders. Two folders of one repository share one. */
export class Projects implements Disposable {
  readonly #byRoot = new Map<string, Project>();
  readonly #changed = new EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #watching = workspace.onDidChangeWorkspaceFolders(() => this.#matchFolders());

  constructor() {
    this.#matchFolders();
  }

  /** Without a server nothing is known of a project, so it is left out, with its runs. */
  get connected(): Project[] {
    return [...this.#byRoot.values()].filter((project) => project.isConnected);
  }

  get runs(): ProjectRun[] {
    return this.connected.flatMap((project) => [...project.known.runs.values()].map((run) => ({ project, run })));
  }

  holding(file: Uri): Project | undefined {
    return this.connected.find(({ root }) => root === repositoryOf(file.fsPath));
  }

  dispose(): void {
    this.#watching.dispose();
    for (const project of this.#byRoot.values()) project.dispose();
  }

  #matchFolders(): void {
    const roots = new Set(workspace.workspaceFolders?.flatMap(({ uri }) => repositoryOf(uri.fsPath) ?? []));
    for (const [root, project] of this.#byRoot) {
      if (roots.delete(root)) continue;
      project.dispose();
      this.#byRoot.delete(root);
    }
    for (const root of roots) this.#byRoot.set(root, new Project(root, () => this.#changed.fire()));
    this.#changed.fire();
  }
}
