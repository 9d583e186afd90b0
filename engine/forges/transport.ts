// How one request reaches a forge. All that follows from its answer is in `rest.ts`.
import type { ForgeSite } from "../contract/forge.ts";
import type { Line } from "./forge.ts";
import { refused, signedOut } from "./troubles.ts";

export const TIMEOUT_MS = 30_000;
const MOST_ANSWER_BYTES = 16 * 2 ** 20;
export const MOST_LOG_BYTES = 2 ** 20;
/** The variables in which gh looks for a token. */
export const GH_TOKENS = /^(GH|GITHUB)(_ENTERPRISE)?_TOKEN$/i;

export interface Request {
  method: "GET" | "POST" | "PATCH" | "PUT";
  /** From the API's root, with its query and no leading slash. */
  path: string;
  body?: object;
  etag?: string;
  /** The answer is text of any length, of which only the end is wanted. */
  isLog?: boolean;
}

export interface Answer {
  status: number;
  /** By their names in lower case. */
  headers: Record<string, string | undefined>;
  body: string;
}

export interface Transport {
  /** The API's address, ending in a slash. */
  readonly root: string;
  /** What to do when the forge doesn't accept the token. */
  readonly signInAdvice: string;
  /** Gives any answer, whatever its status. Throws `ForgeError` if none comes. */
  ask(request: Request): Promise<Answer>;
}

/** The value of the site's `token_env`, or undefined if it names none. */
export function tokenOf(site: ForgeSite, { env }: Line): string | undefined {
  if (site.token_env === undefined) return undefined;
  const token = env[site.token_env]?.trim();
  if (!token) throw signedOut(site, `Set ${site.token_env} to an access token, and start Vibe again.`);
  if (!/^[!-~]+$/.test(token)) throw signedOut(site, `Set ${site.token_env} to an access token and nothing else.`);
  return token;
}

export async function readBody(site: ForgeSite, chunks: AsyncIterable<Uint8Array>, isLog = false): Promise<string> {
  let kept: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    kept.push(chunk);
    size += chunk.length;
    if (size <= MOST_ANSWER_BYTES) continue;
    if (!isLog) throw refused(site, `Its answer is larger than ${MOST_ANSWER_BYTES / 2 ** 20} MiB.`);
    // More than is wanted, since codes and timestamps are yet to be taken out.
    size = 2 * MOST_LOG_BYTES;
    kept = [Buffer.concat(kept).subarray(-size)];
  }
  return Buffer.concat(kept).toString("utf8");
}
