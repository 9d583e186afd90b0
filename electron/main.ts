import { app } from "electron";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { APP_READY_LINE } from "../engine/contract/desktop.ts";
import { VibeError } from "../engine/contract/errors.ts";
import { Host } from "../engine/host/host.ts";
import { provideCommand } from "../engine/host/own-command.ts";
import { saveCodeCache } from "../engine/system/code-cache.ts";
import { keepAwake } from "./attention/awake.ts";
import { Notifications } from "./attention/notifications.ts";
import { installTray } from "./attention/tray.ts";
import { Desktop } from "./desktop.ts";
import { serveWindows } from "./ipc/serve.ts";
import { installMenu } from "./menu.ts";
import { guardQuit } from "./quit.ts";
import { becomeOnlyInstance } from "./single-instance.ts";
import { isFleeting } from "./system/fleeting-path.ts";
import { launchFolder } from "./system/launch-folder.ts";
import { registerPageScheme, servePage } from "./windows/page.ts";

/** `appId` in electron-builder.yml. Windows shows no notification for an app that doesn't give it. */
const APP_ID = "dev.vibe.desktop";

/** What a later launch hands to the running app. Chromium reorders the command line on the way, so that won't do. */
const Launch = z.object({ folder: z.string().nullable() }).catch({ folder: null });

async function main(): Promise<void> {
  const host = new Host(process.env).keepAgents();
  const folder = launchFolder();

  // The single-instance lock lives in userData, so there is one app for each data folder.
  const userData = join(host.dataDir, "desktop");
  mkdirSync(userData, { recursive: true, mode: 0o700 });
  app.setPath("userData", userData);
  if (!becomeOnlyInstance({ folder })) return app.exit();
  provideCommand(host);

  if (process.platform === "win32") app.setAppUserModelId(APP_ID);
  registerPageScheme();
  const desktop: Desktop = new Desktop(
    host,
    app.whenReady().then(() => equip(desktop)),
  );
  const started = desktop.start(folder);
  const launch = (path: string | null): void => void started.then(() => desktop.launch(path));
  app.on("second-instance", (_event, _argv, _directory, data) => launch(Launch.parse(data).folder));
  app.on("open-file", (_event, path) => launch(path));
  app.on("activate", () => launch(null));
  // With a listener here, the app outlives its windows: runs go on, and the tray answers for them.
  app.on("window-all-closed", () => {});

  await started;
  await desktop.windows.front?.loaded;
  console.log(APP_READY_LINE);
  if (isFleeting(process.execPath)) desktop.attempt((await import("./system/offer-move.ts")).offerMove(desktop));
}

/** All that must wait for Chromium, and come before the first window. */
function equip(desktop: Desktop): void {
  const notifications = new Notifications(desktop);
  servePage();
  serveWindows(desktop);
  installMenu(desktop);
  installTray(desktop);
  keepAwake(desktop.projects);
  guardQuit(desktop, () => {
    notifications.close();
    saveCodeCache();
  });
}

main().catch((error: unknown) => {
  console.error(VibeError.from(error).message);
  app.exit(1);
});
