import { Menu, type MenuItemConstructorOptions as Item } from "electron";
import { MENU_KEYS, type MenuCommand } from "../engine/contract/desktop.ts";
import type { Desktop } from "./desktop.ts";
import { menuLabel } from "./labels.ts";

const IS_MAC = process.platform === "darwin";
const SEPARATOR: Item = { type: "separator" };

/** Sets the application menu, and keeps it true to the recent projects and to the window in front. */
export function installMenu(desktop: Desktop): void {
  const enableCommands = (): void => {
    for (const command of Object.keys(MENU_KEYS)) {
      const item = Menu.getApplicationMenu()?.getMenuItemById(command);
      if (item) item.enabled = Boolean(desktop.windows.front?.root);
    }
  };
  const rebuild = (): void => {
    Menu.setApplicationMenu(Menu.buildFromTemplate(template(desktop)));
    enableCommands();
  };
  desktop.memory.on("recents", rebuild);
  desktop.windows.on("focus", enableCommands);
  rebuild();
}

function template(desktop: Desktop): Item[] {
  const command = (label: string, id: MenuCommand): Item => ({
    id,
    label,
    accelerator: MENU_KEYS[id],
    registerAccelerator: false,
    // On macOS the keys are live even so. They are the page's, which ignores them under a dialog or when held down.
    click: (_item, _window, event) => {
      if (!event?.triggeredByAccelerator) desktop.windows.front?.send({ type: "menu", command: id });
    },
  });
  const settings = command("Settings…", "settings");
  const file: Item[] = [command("New Task", "new_task"), SEPARATOR, ...projectItems(desktop), SEPARATOR];
  const sample: Item = { label: "Try the Sample Project", click: () => desktop.attempt(desktop.openSample()) };

  return [
    ...(IS_MAC ? [macAppMenu(settings)] : []),
    {
      label: "&File",
      submenu: IS_MAC
        ? [...file, { role: "close" }]
        : [...file, settings, SEPARATOR, { role: "close" }, { role: "quit", accelerator: "Ctrl+Q" }],
    },
    { role: "editMenu" },
    {
      label: "&View",
      submenu: [
        command("Command Palette…", "palette"),
        SEPARATOR,
        { role: "resetZoom" },
        { role: "zoomIn" },
        { role: "zoomOut" },
        { role: "togglefullscreen" },
        SEPARATOR,
        { role: "reload" },
        { role: "toggleDevTools" },
      ],
    },
    {
      label: "&Run",
      submenu: [
        command("Next Run That Needs Me", "next_needs_me"),
        SEPARATOR,
        command("Approve", "approve"),
        command("Reject", "reject"),
        command("Cancel Run", "cancel"),
      ],
    },
    { role: "windowMenu" },
    { role: "help", submenu: IS_MAC ? [sample] : [sample, { role: "about" }] },
  ];
}

function projectItems(desktop: Desktop): Item[] {
  const recent = desktop.memory.recentRoots.map((root): Item => {
    return { label: menuLabel(root), click: () => desktop.attempt(desktop.openProject(root)) };
  });
  return [
    {
      label: "Open Folder…",
      accelerator: "CmdOrCtrl+O",
      click: () => desktop.attempt(desktop.chooseProject(desktop.windows.front)),
    },
    { label: "Open Recent", enabled: recent.length > 0, submenu: recent },
    { label: "Welcome Window", accelerator: "CmdOrCtrl+Shift+N", click: () => void desktop.windows.show(null) },
  ];
}

function macAppMenu(settings: Item): Item {
  const hiding: Item[] = [{ role: "hide" }, { role: "hideOthers" }, { role: "unhide" }];
  return {
    label: "Vibe",
    submenu: [
      { role: "about" },
      settings,
      SEPARATOR,
      { role: "services" },
      SEPARATOR,
      ...hiding,
      SEPARATOR,
      { role: "quit" },
    ],
  };
}
