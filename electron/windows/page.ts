import { protocol, session } from "electron";
import { pageFile } from "../../engine/server/page.ts";

const SCHEME = "vibe";
const ORIGIN = `${SCHEME}://app`;
export const PAGE_URL = `${ORIGIN}/index.html`;

export function isPageUrl(url: string): boolean {
  return url.startsWith(`${ORIGIN}/`);
}

/** Gives the page an origin of its own, which `file:` would not. Call it before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the built renderer, and refuses it every browser permission but copying text. */
export function servePage(): void {
  protocol.handle(SCHEME, ({ url }) =>
    pageFile(import.meta.dirname, url, "window").catch(() => new Response(null, { status: 404 })),
  );

  const isAllowed = (permission: string): boolean => permission === "clipboard-sanitized-write";
  const { defaultSession } = session;
  defaultSession.setPermissionCheckHandler((_contents, permission) => isAllowed(permission));
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(isAllowed(permission)));
  // Chromium would download a dictionary for each language.
  defaultSession.setSpellCheckerLanguages([]);
}
