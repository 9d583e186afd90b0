import type { Page } from "@playwright/test";
import type { DesktopApp } from "../support/desktop.ts";

export function tab(page: Page, name: string) {
  return page.getByRole("tab", { name });
}

/** Runs an expression in the page that the preview shows, as that page's own code. Undefined while there is none. */
export function inPreview({ app }: DesktopApp, expression: string, isGesture = false) {
  return app.evaluate(
    ({ webContents }, [code, gesture]) =>
      webContents
        .getAllWebContents()
        .find((contents) => contents.getType() === "webview")
        ?.executeJavaScript(code, gesture),
    [expression, isGesture] as const,
  );
}

/** What the terminal that is shown has on its screen. */
export function screenOf(page: Page) {
  return page.locator(".xterm-rows");
}
