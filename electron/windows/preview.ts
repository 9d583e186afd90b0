// A preview shows whatever an agent wrote. It gets nothing of the app's, and can do nothing outside its own box.
import { session, type Session, type WebContents } from "electron";
import { previewPartitionOf } from "../../engine/contract/desktop.ts";

const DEV_SERVER = /^http:\/\/localhost:\d+\//;
const WEB = /^https?:\/\//;

const confined = new WeakSet<Session>();

/** Whatever the window's page asks for, a `<webview>` in it is made on these terms or not at all. */
export function allowPreviews(window: WebContents): void {
  window.on("will-attach-webview", (event, preferences, { src = "", partition = "" }) => {
    if (!DEV_SERVER.test(src) || !partition.startsWith(previewPartitionOf(""))) return event.preventDefault();
    confineSession(session.fromPartition(partition));
    delete preferences.preload;
    Object.assign(preferences, {
      partition,
      sandbox: true,
      contextIsolation: true,
      webSecurity: true,
      nodeIntegration: false,
      nodeIntegrationInSubFrames: false,
      nodeIntegrationInWorker: false,
      webviewTag: false,
      plugins: false,
      // An app may need its own dialogs, and a second one in a row comes with a way to stop them.
      safeDialogs: true,
    });
  });
  window.on("did-attach-webview", (_event, guest) => confineGuest(guest));
}

function confineSession(own: Session): void {
  if (confined.has(own)) return;
  confined.add(own);
  // Fullscreen, the clipboard and links to other programs are all permissions.
  own.setPermissionCheckHandler(() => false);
  own.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  own.on("will-download", (event) => event.preventDefault());
  own.setSpellCheckerLanguages([]);
}

function confineGuest(guest: WebContents): void {
  guest.setWindowOpenHandler(() => ({ action: "deny" }));
  guest.on("will-navigate", (event) => WEB.test(event.url) || event.preventDefault());
  guest.on("content-bounds-updated", (event) => event.preventDefault());
  // Here, preventing lets the page go.
  guest.on("will-prevent-unload", (event) => event.preventDefault());
}
