import { protocol, session } from "electron";
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";

const SCHEME = "vibe";
const ORIGIN = `${SCHEME}://app`;
export const PAGE_URL = `${ORIGIN}/index.html`;

/** The page can load its own files, and images that it holds in memory. It can reach nothing else. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self' data:",
  "img-src 'self' data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".woff2": "font/woff2",
};

export function isPageUrl(url: string): boolean {
  return url.startsWith(`${ORIGIN}/`);
}

/** Gives the page an origin of its own, which `file:` would not. Call it before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

/** Serves the built renderer, and refuses it every browser permission but copying text. */
export function servePage(): void {
  protocol.handle(SCHEME, ({ url }) => respond(url).catch(() => new Response(null, { status: 404 })));

  const isAllowed = (permission: string): boolean => permission === "clipboard-sanitized-write";
  const { defaultSession } = session;
  defaultSession.setPermissionCheckHandler((_contents, permission) => isAllowed(permission));
  defaultSession.setPermissionRequestHandler((_contents, permission, answer) => answer(isAllowed(permission)));
  // Chromium would download a dictionary for each language.
  defaultSession.setSpellCheckerLanguages([]);
}

async function respond(url: string): Promise<Response> {
  // Parsing resolves every `..`, and the path is never decoded, so it can't leave the renderer's folder.
  const { pathname } = new URL(url);
  const body = await readFile(join(import.meta.dirname, "renderer", pathname));
  const headers = {
    "Content-Type": CONTENT_TYPES[extname(pathname)] ?? "application/octet-stream",
    "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    "X-Content-Type-Options": "nosniff",
  };
  return new Response(body, { headers });
}
