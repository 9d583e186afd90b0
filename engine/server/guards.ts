import type { HttpBindings } from "@hono/node-server";
import type { Context as HonoContext, MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { VibeError } from "../contract/errors.ts";
import { API_ROOT } from "../contract/http.ts";
import type { Devices } from "../system/devices.ts";
import { isSameSecret, type Credentials } from "./credentials.ts";
import { isPublicHost } from "./public-url.ts";
import type { Visitors } from "./visitors.ts";

/** Any port, because the near end of a tunnel can have its own. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
const COOKIE = "vibe_stream_";

/** What the guards learn of a request. */
export interface Guarded {
  Bindings: HttpBindings;
  Variables: {
    /** The server's address as the caller reaches it. */
    origin: string;
    /** The id of the device that calls, unless the caller has the server's own token. */
    device?: string;
  };
}
export type Context = HonoContext<Guarded>;

export interface Keys {
  credentials: Credentials;
  devices: Devices;
  visitors: Visitors;
}

/** The Host check stops a site that points its own name at loopback. The Origin check stops every other page. */
export function refuseForeigners(publicUrl: string | undefined): MiddlewareHandler<Guarded> {
  return (context, next) => {
    const { host = "", origin, "x-forwarded-host": forwarded } = context.req.header();
    const namesProxy = publicUrl !== undefined && isPublicHost(publicUrl, host);
    if (!namesProxy && !LOOPBACK_HOST.test(host)) {
      const advice = publicUrl
        ? "and by the name in its --public-url"
        : "unless it is started with --public-url. Use that or an SSH tunnel from afar";
      throw new VibeError("forbidden", `This server answers only as 127.0.0.1 or localhost, ${advice}.`);
    }
    // Some proxies put the address that they forward to in Host.
    const isProxied = publicUrl && (namesProxy || origin === publicUrl || isPublicHost(publicUrl, forwarded));
    context.set("origin", isProxied ? publicUrl : new URL(context.req.url).origin);
    if (origin !== undefined && origin !== context.var.origin) {
      throw new VibeError("forbidden", "Only the page that this server serves can call it from a browser.");
    }
    return next();
  };
}

export function requireToken({ credentials, devices, visitors }: Keys): MiddlewareHandler<Guarded> {
  return (context, next) => {
    const offered = /^Bearer +(\S+)$/i.exec(context.req.header("Authorization") ?? "")?.[1];
    if (isSameSecret(credentials.token, offered)) return next();
    if (admit(context, visitors, devices.recognise("token", offered))) return next();
    if (isSecure(context)) {
      const message = "This device isn't paired, or was revoked.";
      throw new VibeError("unauthorized", message, { remedy: { action: "pair" } });
    }
    const problem = offered ? "The token is wrong, or from before a restart." : 'Send "Authorization: Bearer TOKEN".';
    throw new VibeError("unauthorized", `${problem} The token is in the server's file under $VIBE_DATA_DIR/servers/.`);
  };
}

/** For the streams: a browser's `EventSource` can't set a header. */
export function requireTokenOrCookie(keys: Keys): MiddlewareHandler<Guarded> {
  const { credentials, devices, visitors } = keys;
  const byToken = requireToken(keys);
  return (context, next) => {
    if (context.req.header("Authorization")) return byToken(context, next);
    // The name depends on the origin, which not every proxy lets a GET show.
    const offered = Object.entries(getCookie(context)).filter(([name]) => name.includes(COOKIE));
    const isKnown = offered.some(
      ([, key]) =>
        isSameSecret(credentials.streamKey, key) || admit(context, visitors, devices.recognise("cookie", key)),
    );
    return isKnown ? next() : byToken(context, next);
  };
}

export function setStreamCookie(context: Context, value: string): void {
  const options = { httpOnly: true, secure: isSecure(context), sameSite: "Strict", path: API_ROOT } as const;
  setCookie(context, cookieName(context), value, options);
}

/** Whether the request came through the user's TLS proxy. */
export function isSecure(context: Context): boolean {
  return context.var.origin.startsWith("https:");
}

/** Lets a device's request in, for as long as the device stays paired. */
function admit(context: Context, visitors: Visitors, device: string | undefined): boolean {
  if (!device) return false;
  const { outgoing } = context.env;
  context.set("device", device);
  outgoing.once(
    "close",
    visitors.hold(device, () => outgoing.destroy()),
  );
  return true;
}

/** Servers on different ports share a browser's cookies, so each needs a name of its own. */
function cookieName(context: Context): string {
  return `${isSecure(context) ? "__Secure-" : ""}${COOKIE}${new URL(context.var.origin).port}`;
}
