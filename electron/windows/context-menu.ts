import { Menu, type BrowserWindow, type MenuItemConstructorOptions } from "electron";

/** Electron has no right-click menu of its own. */
export function addContextMenu(window: BrowserWindow): void {
  window.webContents.on("context-menu", (_event, { isEditable, selectionText, editFlags }) => {
    if (!isEditable && !selectionText) return;
    const items: MenuItemConstructorOptions[] = [
      { role: "cut", visible: isEditable, enabled: editFlags.canCut },
      { role: "copy", enabled: editFlags.canCopy },
      { role: "paste", visible: isEditable, enabled: editFlags.canPaste },
      { role: "selectAll", visible: isEditable },
    ];
    Menu.buildFromTemplate(items).popup({ window });
  });
}
