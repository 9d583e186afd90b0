import type { ForgeSite } from "../../contract/forge.ts";
import { ForgeError, type Line } from "../forge.ts";
import { plainLog } from "../plain-log.ts";
import { readBody, TIMEOUT_MS, tokenOf, type Answer, type Request, type Transport } from "../transport.ts";
import { offline, signedOut, timedOut } from "../troubles.ts";

export class GiteaHttp implements Transport {
  readonly root: string;
  readonly signInAdvice: string;
  readonly #site: ForgeSite;
  readonly #line: Line;

  constructor(site: ForgeSite, line: Line) {
    this.#site = site;
    this.#line = line;
    const { origin, pathname } = new URL(site.url);
    this.root = `${origin}${pathname.replace(/\/+$/, "")}/api/v1/`;
    this.signInAdvice = site.token_env
      ? `Set ${site.token_env} to a valid access token, and start Vibe again.`
      : "Give its entry in `forges` a `token_env`: the variable that holds an access token, such as GITEA_TOKEN.";
  }

  async ask({ method, path, body, etag, isLog }: Request): Promise<Answer> {
    const token = tokenOf(this.#site, this.#line);
    if (token === undefined) throw signedOut(this.#site, this.signInAdvice);
    const { signal } = this.#line;
    const stopping = new AbortController();
    const stop = (): void => stopping.abort();
    const timer = setTimeout(stop, TIMEOUT_MS);
    signal?.addEventListener("abort", stop);
    try {
      const response = await fetch(this.root + path, {
        method,
        headers: {
          accept: "application/json",
          authorization: `token ${token}`,
          ...(body && { "content-type": "application/json" }),
          ...(etag && { "if-none-match": etag }),
        },
        body: body && JSON.stringify(body),
        redirect: "manual",
        signal: stopping.signal,
      });
      const text = response.body ? await readBody(this.#site, response.body, isLog) : "";
      return { status: response.status, headers: Object.fromEntries(response.headers), body: text };
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof ForgeError) throw error;
      if (stopping.signal.aborted) throw timedOut(this.#site, TIMEOUT_MS);
      throw offline(this.#site, isBadCertificate(error) ? "Its certificate is not trusted." : undefined);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
    }
  }
}

function isBadCertificate(error: unknown): boolean {
  return error instanceof Error && error.cause instanceof Error && /certificate/i.test(error.cause.message);
}

/** A log that the forge's site gives to anyone, and so is asked for with no token. Empty if it doesn't. */
export async function publicLog(site: ForgeSite, path: string, signal: AbortSignal | undefined): Promise<string> {
  try {
    const response = await fetch(`${site.url.replace(/\/+$/, "")}/${path}`, {
      redirect: "error",
      signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
    });
    const isLog = response.ok && response.headers.get("content-type")?.startsWith("text/plain");
    return isLog && response.body ? plainLog(await readBody(site, response.body, true)) : "";
  } catch {
    signal?.throwIfAborted();
    return "";
  }
}
