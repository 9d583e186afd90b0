import type { WebContents } from "electron";
import { EventEmitter } from "node:events";
import type { Memory } from "../memory.ts";
import type { OpenProject } from "../projects.ts";
import { AppWindow } from "./app-window.ts";

/** The open windows: one for each project, and at most one welcome window, whose root is null. */
export class Windows extends EventEmitter<{ looked: [root: string, run: string]; focus: [] }> {
  readonly #byRoot = new Map<string | null, AppWindow>();
  readonly #memory: Memory;
  #lastFocused: AppWindow | undefined;

  constructor(memory: Memory) {
    super();
    this.#memory = memory;
  }

  get all(): AppWindow[] {
    return [...this.#byRoot.values()];
  }

  /** The window that the user had in front last. */
  get front(): AppWindow | undefined {
    return this.#lastFocused ?? this.all.at(-1);
  }

  of(root: string | null): AppWindow | undefined {
    return this.#byRoot.get(root);
  }

  showing(contents: WebContents): AppWindow | undefined {
    return this.all.find((window) => window.native.webContents === contents);
  }

  /** Brings a project's window to the front, or the welcome window for null. Opens it if need be. */
  show(project: OpenProject | null): AppWindow {
    const window = this.of(project?.root ?? null) ?? this.#create(project);
    window.reveal();
    if (project) this.of(null)?.native.close();
    return window;
  }

  #create(project: OpenProject | null): AppWindow {
    const window = new AppWindow(project, project ? this.#memory.placementOf(project.root) : undefined);
    this.#byRoot.set(window.root, window);
    window.native.on("focus", () => this.#setFront(window));
    window.native.on("closed", () => {
      this.#byRoot.delete(window.root);
      this.#setFront(this.#lastFocused === window ? undefined : this.#lastFocused);
    });
    if (project) this.#follow(window, project.root);
    this.#setFront(window);
    return window;
  }

  #setFront(window: AppWindow | undefined): void {
    this.#lastFocused = window;
    this.emit("focus");
  }

  #follow(window: AppWindow, root: string): void {
    const { native } = window;
    const remember = (): void => {
      this.#memory.place(root, { bounds: native.getNormalBounds(), maximized: native.isMaximized() });
    };
    native.on("move", remember).on("resize", remember).on("maximize", remember).on("unmaximize", remember);
    // Quitting destroys windows, which skips this event, so they are still marked as open at the next start.
    native.on("close", () => this.#memory.closed(root));
    window.on("looked", (run) => this.emit("looked", root, run));
  }
}
