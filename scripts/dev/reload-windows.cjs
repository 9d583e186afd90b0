// Electron loads this before the app, so that the app itself has no code for reloading.
const { BrowserWindow } = require("electron");
const { watchFile } = require("node:fs");
const path = require("node:path");

// The app would take this file's path for the project to open.
process.argv.splice(process.argv.indexOf("--require"), 2);

watchFile(path.join(__dirname, "../../dist/reload"), { interval: 100, persistent: false }, ({ size }) => {
  if (size > 0) for (const window of BrowserWindow.getAllWindows()) window.webContents.reloadIgnoringCache();
});
