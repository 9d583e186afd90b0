import type { Context, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { VibeError } from "../contract/errors.ts";
import { API_ROOT } from "../contract/http.ts";
import { isSameSecret, type Credentials } from "./credentials.ts";

/** Any port, because the near end of a tunnel can have its own. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** The Host check stops a site that points its own name at loopback. The Origin check stops every other page. */
export const refuseForeigners: MiddlewareHandler = (context, next) => {
  if (!LOOPBACK_HOST.test(context.req.header("Host") ?? "")) {
    throw new VibeError(
      "forbidden",
      "This server answers only as 127.0.0.1 or localhost. Use an SSH tunnel from afar.",
    );
  }
  const origin = context.req.header("Origin");
  if (origin !== undefined && origin !== originOf(context)) {
    throw new VibeError("forbidden", "Only the page that this server serves can call it from a browser.");
  }
  return next();
};

export function requireToken({ token }: Credentials): MiddlewareHandler {
  return (context, next) => {
    const offered = /^Bearer +(\S+)$/i.exec(context.req.header("Authorization") ?? "")?.[1];
    if (isSameSecret(token, offered)) return next();
    const problem = offered ? "The token is wrong, or from before a restart." : 'Send "Authorization: Bearer TOKEN".';
    throw new VibeError("unauthorized", `${problem} The token is in the server's file under $VIBE_DATA_DIR/servers/.`);
  };
}

/** For the streams: a browser's `EventSource` can't set a header. */
export function requireTokenOrCookie(credentials: Credentials): MiddlewareHandler {
  const byToken = requireToken(credentials);
  return (context, next) => {
    const hasCookie = isSameSecret(credentials.streamKey, getCookie(context, cookieName(context)));
    return hasCookie && !context.req.header("Authorization") ? next() : byToken(context, next);
  };
}

export function setStreamCookie(context: Context, { streamKey }: Credentials): void {
  setCookie(context, cookieName(context), streamKey, { httpOnly: true, sameSite: "Strict", path: API_ROOT });
}

/** The server's address as the caller reaches it. */
export function originOf(context: Context): string {
  return new URL(context.req.url).origin;
}

/** Servers on different ports share a browser's cookies, so each needs a name of its own. */
function cookieName(context: Context): string {
  return `vibe_stream_${new URL(context.req.url).port}`;
}
