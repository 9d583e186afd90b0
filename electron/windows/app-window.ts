import { BrowserWindow, dialog, nativeImage, nativeTheme, screen } from "electron";
import { EventEmitter } from "node:events";
import { basename, join } from "node:path";
import type { Signal } from "../../engine/contract/desktop.ts";
import { VibeError } from "../../engine/contract/errors.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import icon from "../../resources/icons/window.png?inline";
import { SIGNAL_CHANNEL } from "../ipc/channels.ts";
import { Streams } from "../ipc/streams.ts";
import type { OpenProject } from "../projects.ts";
import { confine } from "./confine.ts";
import { addContextMenu } from "./context-menu.ts";
import { PAGE_URL } from "./page.ts";
import { fitToScreens, type Placement } from "./placement.ts";
import { allowPreviews } from "./preview.ts";

const PROJECT_SIZE = { width: 1440, height: 940 };
const WELCOME_SIZE = { width: 900, height: 640 };

/** A project's window, or the welcome window. It keeps its project for life. `looked` means that the user sees a run. */
export class AppWindow extends EventEmitter<{ looked: [run: string] }> {
  readonly native: BrowserWindow;
  readonly root: string | null;
  readonly streams = new Streams();
  /** Settles when the page has first loaded, or the window has closed before it could. */
  readonly loaded: Promise<void>;
  readonly #seam: Seam | undefined;
  #viewedRun: string | null = null;

  constructor(project: OpenProject | null, placement?: Placement) {
    super();
    this.root = project?.root ?? null;
    this.#seam = project?.seam("window");
    this.native = createNativeWindow(this.root, placement);

    const { webContents } = this.native;
    webContents.on("did-navigate", () => this.#forgetPage());
    webContents.on("render-process-gone", (_event, { reason }) => void this.#offerReload(reason));
    this.native.on("closed", () => this.#forgetPage());
    this.native.on("focus", () => this.view(this.#viewedRun));
    this.loaded = this.native.loadURL(PAGE_URL).catch(console.error);
  }

  seam(): Seam {
    if (this.#seam) return this.#seam;
    throw new VibeError("forbidden", "This window has no project. Open one first.");
  }

  /** The run that the user is looking at here, if any. */
  get watchedRun(): string | null {
    return this.native.isFocused() ? this.#viewedRun : null;
  }

  view(run: string | null): void {
    this.#viewedRun = run;
    if (this.watchedRun) this.emit("looked", this.watchedRun);
  }

  send(signal: Signal): void {
    const { webContents } = this.native;
    const send = (): void => webContents.send(SIGNAL_CHANNEL, signal);
    if (webContents.isLoading()) webContents.once("did-stop-loading", send);
    else send();
  }

  reveal(): void {
    if (this.native.isMinimized()) this.native.restore();
    this.native.show();
    this.native.focus();
  }

  #forgetPage(): void {
    this.streams.closeAll();
    this.#viewedRun = null;
  }

  async #offerReload(reason: string): Promise<void> {
    this.#forgetPage();
    const { response } = await dialog.showMessageBox(this.native, {
      type: "error",
      message: `This window stopped working (${reason}).`,
      detail: "Your runs are not affected.",
      buttons: ["Reload", "Close window"],
      cancelId: 1,
    });
    if (this.native.isDestroyed()) return;
    if (response === 0) this.native.reload();
    else this.native.close();
  }
}

function createNativeWindow(root: string | null, placement: Placement | undefined): BrowserWindow {
  const wanted = placement?.bounds ?? (root ? PROJECT_SIZE : WELCOME_SIZE);
  const screens = screen.getAllDisplays().map((display) => display.workArea);
  const window = new BrowserWindow({
    ...fitToScreens(wanted, screens, screen.getPrimaryDisplay().workArea),
    minWidth: 900,
    minHeight: 560,
    title: root ? `${basename(root)} – Vibe` : "Vibe",
    icon: nativeImage.createFromDataURL(icon),
    // The page's own background, so that nothing flashes before it paints.
    backgroundColor: nativeTheme.shouldUseDarkColors ? "#111214" : "#ffffff",
    webPreferences: {
      preload: join(import.meta.dirname, "preload.cjs"),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
      webviewTag: root !== null,
    },
  });
  if (placement?.maximized) window.maximize();
  window.on("page-title-updated", (event) => event.preventDefault());
  confine(window.webContents);
  allowPreviews(window.webContents);
  addContextMenu(window);
  return window;
}
