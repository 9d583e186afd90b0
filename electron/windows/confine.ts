import { shell, type WebContents } from "electron";
import { shellOperations } from "../../engine/contract/desktop.ts";

/** Keeps a window on Vibe's page. A web link opens in the user's browser, and any other link does nothing. */
export function confine(contents: WebContents): void {
  contents.setWindowOpenHandler(({ url }) => {
    openOutside(url);
    return { action: "deny" };
  });
  contents.on("will-navigate", (event) => {
    const isReload = event.url === contents.getURL();
    if (isReload) return;
    event.preventDefault();
    openOutside(event.url);
  });
}

function openOutside(url: string): void {
  if (shellOperations.openLink.input.safeParse({ url }).success) shell.openExternal(url).catch(console.error);
}
