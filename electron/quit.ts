import { app, BrowserWindow, session } from "electron";
import { count, firstLine } from "../engine/contract/wording.ts";
import type { Desktop } from "./desktop.ts";
import { visibleLine } from "./labels.ts";
import type { ProjectRun } from "./projects.ts";
import { announceQuitting } from "./single-instance.ts";

const MAX_LISTED = 8;

/**
 * Makes every way of quitting leave runs resumable, with no process behind. The user is asked first if any run is
 * working. A signal is not a question, and nobody may be there to answer one.
 */
export function guardQuit(desktop: Desktop, beforeClose: () => void): void {
  let isAsking = false;
  let isClosing = false;

  async function close(): Promise<void> {
    if (isClosing) return;
    isClosing = true;
    announceQuitting();
    // A later launch waits for this app to end. On macOS, the dock starts no process, and asks this one instead.
    app.removeAllListeners("second-instance");
    app.removeAllListeners("activate").once("activate", () => app.relaunch({ args: [] }));
    app.removeAllListeners("open-file").once("open-file", (_event, path) => app.relaunch({ args: [path] }));
    beforeClose();
    desktop.login.stop();
    desktop.memory.save();
    // Stopping an agent can take seconds. The pages go first, so that none of them starts anything meanwhile.
    for (const window of desktop.windows.all) window.native.destroy();
    await desktop.server.then((server) => server.close()).catch(console.error);
    await desktop.host.close().catch(console.error);
    session.defaultSession.flushStorageData();
    app.exit();
  }

  async function askThenClose(): Promise<void> {
    if (isAsking) return;
    isAsking = true;
    const working = desktop.projects.working();
    const agreed = working.length === 0 || (await confirm(desktop, working));
    isAsking = false;
    if (agreed) await close();
  }

  app.on("before-quit", (event) => {
    event.preventDefault();
    void askThenClose();
  });
  // As Windows shuts down it tells only the windows, and there is no `before-quit`.
  const closeWithSession = (window: BrowserWindow): void => void window.on("session-end", () => void close());
  BrowserWindow.getAllWindows().forEach(closeWithSession);
  app.on("browser-window-created", (_event, window) => closeWithSession(window));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    // Node takes a signal over only for its first listener. Libraries add theirs on import, and Electron then takes
    // the signal back, so theirs have to go for this one to be heard.
    process.removeAllListeners(signal).on(signal, () => void close());
  }
}

async function confirm(desktop: Desktop, working: ProjectRun[]): Promise<boolean> {
  const lines = working.slice(0, MAX_LISTED).map(({ project, run }) => `${project} ${run.id}: ${firstLine(run.title)}`);
  if (working.length > MAX_LISTED) lines.push(`and ${working.length - MAX_LISTED} more`);
  const { response } = await desktop.ask({
    type: "question",
    message: `Quit and interrupt ${count(working.length, "working run")}?`,
    detail: `${lines.map(visibleLine).join("\n")}\n\nNothing is lost. You can resume from the app or the CLI.`,
    buttons: ["Keep Working", "Quit"],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}
