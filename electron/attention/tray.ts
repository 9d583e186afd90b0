import { app, Menu, nativeImage, Tray, type NativeImage } from "electron";
import templateIcon from "../../resources/icons/tray-template.png?inline";
import waitingIcon from "../../resources/icons/tray-waiting.png?inline";
import idleIcon from "../../resources/icons/tray.png?inline";
import type { Desktop } from "../desktop.ts";
import { summarize, trayMenu, waitingIn, type TrayActions, type Waiting } from "./tray-menu.ts";

/** Shows the approvals that wait in every open and recent project. */
export function installTray(desktop: Desktop): void {
  const tray = new Tray(iconFor(0));
  const actions: TrayActions = {
    answer: (waiting, decision) => desktop.attempt(answer(desktop, waiting, decision)),
    openRun: ({ root, run }) => desktop.attempt(desktop.openProject(root, run.id)),
    openApp: () => desktop.reveal(),
    quit: () => app.quit(),
  };
  let shown: string | undefined;

  function update(): void {
    const waiting = waitingIn(desktop.projects.runs());
    // Replacing a menu closes it, perhaps under the user's pointer, so it is left alone unless the list differs.
    const identity = JSON.stringify(waiting.map(({ root, run, approval }) => [root, run.id, approval.id]));
    if (identity === shown) return;
    shown = identity;
    tray.setImage(iconFor(waiting.length));
    tray.setToolTip(`Vibe: ${summarize(waiting)}`);
    tray.setTitle(waiting.length > 0 ? String(waiting.length) : "");
    tray.setContextMenu(Menu.buildFromTemplate(trayMenu(waiting, actions)));
    app.setBadgeCount(waiting.length);
  }

  // On macOS a click opens the menu.
  if (process.platform !== "darwin") tray.on("click", () => desktop.reveal());
  desktop.projects.on("changed", update);
  update();
}

async function answer(
  desktop: Desktop,
  { root, run, approval }: Waiting,
  decision: "approve" | "reject",
): Promise<void> {
  const project = await desktop.projects.open(root);
  await project.seam("tray").call(decision, { run: run.id, approval: approval.id });
}

function iconFor(waiting: number): NativeImage {
  if (process.platform !== "darwin") return nativeImage.createFromDataURL(waiting > 0 ? waitingIcon : idleIcon);
  // macOS colours a template itself, and shows the count beside it.
  const image = nativeImage.createEmpty();
  image.addRepresentation({ dataURL: templateIcon, scaleFactor: 2 });
  image.setTemplateImage(true);
  return image;
}
