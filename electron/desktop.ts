import { app, dialog, type MessageBoxOptions, type MessageBoxReturnValue, type OpenDialogOptions } from "electron";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { WindowState } from "../engine/contract/desktop.ts";
import { messageOf } from "../engine/contract/errors.ts";
import { projectsWithSchedules } from "../engine/host/every-project.ts";
import type { Host } from "../engine/host/host.ts";
import { Server } from "../engine/server/server.ts";
import { TOUR_TASK } from "../resources/demo/sample.ts";
import { InboxProjects } from "./inbox.ts";
import { Memory } from "./memory.ts";
import { Projects } from "./projects.ts";
import { LoginEnvironment } from "./system/login-environment.ts";
import type { AppWindow } from "./windows/app-window.ts";
import { Windows } from "./windows/windows.ts";

/** The watcher goes through every run, which can wait until the first window is drawn. */
const WATCH_DELAY_MS = 1000;

/** The app's parts, and what a user can ask of it from a window, a menu, the tray or a notification. */
export class Desktop {
  readonly host: Host;
  readonly memory = new Memory(join(app.getPath("userData"), "projects.json"));
  readonly windows = new Windows(this.memory);
  readonly projects: Projects;
  readonly inbox: InboxProjects;
  readonly login: LoginEnvironment;
  /** For editors, browsers and scripts. The windows don't depend on it. */
  readonly server: Promise<Server>;

  readonly #ready: Promise<void>;

  /** @param ready Windows wait for it. The login shell and git are at work meanwhile. */
  constructor(host: Host, ready: Promise<void>) {
    this.host = host;
    this.#ready = ready;
    this.login = new LoginEnvironment(host.env);
    this.projects = new Projects(host, this.login.firstAttempt);
    this.inbox = new InboxProjects(host.dataDir, this.projects, this.memory);
    // A forge's token may be set only in the user's login shell.
    void Promise.all([this.login.firstAttempt, sleep(WATCH_DELAY_MS)]).then(() => host.keepWatch());
    this.login.on("changed", () => {
      for (const window of this.windows.all) window.send({ type: "state", state: this.stateOf(window) });
    });
    this.server = Server.start(host, { ports: [0], ready: this.login.firstAttempt });
    this.server.catch(console.error);
    this.projects.on(
      "opened",
      (hosted) => void this.server.then((server) => server.serve(hosted)).catch(console.error),
    );
  }

  /** Opens the folder that the app was started with, or else the windows that it last had. */
  async start(folder: string | null): Promise<void> {
    const lastOpen = this.memory.takeOpenRoots();
    // A project that is gone is marked as missing in the welcome window. It needs no dialog at every start.
    const skip = (error: unknown): void => console.error(messageOf(error));
    if (!folder) for (const root of lastOpen) await this.openProject(root).catch(skip);
    await this.launch(folder);
    for (const root of this.memory.recentRoots) this.projects.open(root).catch(skip);
    for (const root of projectsWithSchedules(this.host.dataDir))
      this.projects.reach(root).then((project) => this.projects.follow(project.root), skip);
  }

  /** Answers a launch of the app, the first or a later one. It always ends with a window in front. */
  async launch(folder: string | null): Promise<void> {
    if (folder)
      await this.openProject(folder).catch((error: unknown) => this.#ready.then(() => this.#showError(error)));
    else await this.#ready.then(() => this.reveal());
  }

  /** Brings up the window that was last in front, or the welcome window if none is open. */
  reveal(): AppWindow {
    const window = this.windows.front ?? this.windows.show(null);
    window.reveal();
    return window;
  }

  async openProject(folder: string, run?: string): Promise<void> {
    const [project] = await Promise.all([this.projects.open(folder), this.#ready]);
    this.memory.opened(project.root);
    const window = this.windows.show(project);
    if (run) window.send({ type: "show_run", run });
  }

  async chooseProject(parent: AppWindow | undefined): Promise<void> {
    const options: OpenDialogOptions = { title: "Open a git repository", properties: ["openDirectory"] };
    const choice = await (parent ? dialog.showOpenDialog(parent.native, options) : dialog.showOpenDialog(options));
    const [folder] = choice.filePaths;
    if (folder) await this.openProject(folder);
  }

  async openSample(): Promise<void> {
    await this.login.firstAttempt;
    const root = await (await import("../engine/host/sample.ts")).createSampleProject(this.host);
    const project = await this.projects.open(root);
    const run = await project.seam("window").call("create", { prompt: TOUR_TASK });
    await this.openProject(root, run.id);
  }

  /** Takes a project off the recent list, and out of the tray unless the app still has a use for it. */
  forget(root: string): void {
    this.memory.forget(root);
    const isInUse = this.windows.of(root) ?? this.projects.working().some((working) => working.root === root);
    if (!isInUse) this.projects.unwatch(root);
  }

  stateOf({ root }: AppWindow): WindowState {
    return { root, platform: process.platform, home: homedir(), path_problem: this.login.problem };
  }

  /** Runs an action that has no page to show its failure in. */
  attempt(action: Promise<unknown>): void {
    action.catch((error: unknown) => this.#showError(error));
  }

  /** Always over a window: on macOS, a dialog with no parent stops the main process, and every run with it. */
  ask(options: MessageBoxOptions): Promise<MessageBoxReturnValue> {
    return dialog.showMessageBox(this.reveal().native, { title: "Vibe", noLink: true, ...options });
  }

  #showError(error: unknown): void {
    void this.ask({ type: "error", message: messageOf(error) });
  }
}
