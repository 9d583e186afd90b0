import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { previewHostFor } from "../contract/services.ts";

/** The page can load its own files, and images that it holds in memory. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // The hash is of the one rule with which Electron styles its <webview>.
  "style-src 'self' 'sha256-XNfYdUW7S7AWSxlvq47SGsGIxvvzKwvUGdsFQQ/zXf4='",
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

/** A `device` is a browser on the far side of the user's TLS proxy. */
type Viewer = "window" | "browser" | "device";

/**
 * A file of the built renderer, for a window or a browser. Rejects if there is none.
 */
export async function pageFile(programs: string, url: string, viewer: Viewer): Promise<Response> {
  // Parsing resolves every `..`, and the path is never decoded, so it can't leave the renderer's folder.
  const { pathname, hostname } = new URL(url);
  const sources = {
    window: [],
    // A preview that could be led to the page's own host name would be sent its cookie.
    browser: ["connect-src 'self'", `frame-src http://${previewHostFor(hostname)}:*`],
    device: ["connect-src 'self'"],
  }[viewer];
  const path = pathname.replace(/^\/$/, "/index.html");
  // In one turn of the event loop, since at the start each turn waits behind the reading of runs.
  const body = readFileSync(join(programs, "renderer", path));
  const headers = {
    "Content-Type": CONTENT_TYPES[extname(path)] ?? "application/octet-stream",
    "Content-Security-Policy": [...CONTENT_SECURITY_POLICY, ...sources].join("; "),
    "X-Content-Type-Options": "nosniff",
  };
  return new Response(body, { headers });
}
