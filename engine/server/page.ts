import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";

/** The page can load its own files, and images that it holds in memory. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self' data:",
  "img-src 'self' data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".woff2": "font/woff2",
};

/**
 * A file of the built renderer, for a window or a browser. Rejects if there is none.
 *
 * @param connectTo The CSP source that the page may send requests to.
 */
export async function pageFile(programs: string, url: string, connectTo: "'none'" | "'self'"): Promise<Response> {
  // Parsing resolves every `..`, and the path is never decoded, so it can't leave the renderer's folder.
  const path = new URL(url).pathname.replace(/^\/$/, "/index.html");
  const body = await readFile(join(programs, "renderer", path));
  const headers = {
    "Content-Type": CONTENT_TYPES[extname(path)] ?? "application/octet-stream",
    "Content-Security-Policy": [...CONTENT_SECURITY_POLICY, `connect-src ${connectTo}`].join("; "),
    "X-Content-Type-Options": "nosniff",
  };
  return new Response(body, { headers });
}
