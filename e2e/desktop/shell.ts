import type { ElectronApplication } from "@playwright/test";
import { displayForTest, launchDesktop, whyNoDesktop, type DesktopOptions } from "../support/desktop.ts";
import { startNotifications } from "../support/display-notifications.ts";
import { startPanel } from "../support/display-tray.ts";
import { missingPrograms } from "../support/display.ts";
import type { Folder } from "../support/folder.ts";
import type { World } from "../support/world.ts";
import { expect } from "../window/window.ts";

export function whyNoShell(): string | null {
  return whyNoDesktop() ?? missingPrograms("Xvfb", "dbus-daemon", "dunst");
}

/** Opens the world's project on a desktop that has a panel and a notification server. */
export async function launchWithShell(world: World, options: DesktopOptions = {}) {
  const display = await displayForTest();
  const [panel, notifications] = await Promise.all([startPanel(display), startNotifications(display)]);
  const desktop = await launchDesktop(world, { project: world.project.path, display, ...options });
  await expect(desktop.page.getByRole("main")).toBeVisible();
  return { ...desktop, display, panel, notifications };
}

export function addProject(world: World, name: string): Folder {
  const project = world.folder(name);
  project.git("init", "--quiet");
  project.commit({ "README.md": `# ${name}\n` });
  return project;
}

export function windowTitles(app: ElectronApplication): Promise<string[]> {
  return app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()
      .map((window) => window.title)
      .sort(),
  );
}

export function focusedTitle(app: ElectronApplication): Promise<string | undefined> {
  return app.evaluate(({ BrowserWindow }) => BrowserWindow.getFocusedWindow()?.title);
}

export async function closeWindows(app: ElectronApplication): Promise<void> {
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().forEach((window) => window.close()));
  await expect.poll(() => windowTitles(app)).toEqual([]);
}

export function clickMenu(app: ElectronApplication, label: string): Promise<void> {
  return app.evaluate(({ Menu }, wanted) => {
    const items = Menu.getApplicationMenu()!.items.flatMap(({ submenu }) => submenu?.items ?? []);
    items.find((item) => item.label === wanted)!.click();
  }, label);
}

/** Presses this button in each native message box from now on. The handle holds what they said. */
export function answerDialogs(app: ElectronApplication, button: string) {
  return app.evaluateHandle(({ dialog }, label) => {
    const shown: string[] = [];
    dialog.showMessageBox = async (...values: unknown[]) => {
      const { message, detail = "", buttons = [label] } = values.at(-1) as Electron.MessageBoxOptions;
      shown.push(`${message}\n${detail}`.trim());
      return { response: buttons.indexOf(label), checkboxChecked: false };
    };
    return shown;
  }, button);
}
