import { createHash } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import type { ForgeSite } from "../contract/forge.ts";
import { ensureFile, readRecord } from "../system/files.ts";
import type { Answer } from "./transport.ts";

/** GitHub asks for a minute where it names no time, and its longest window is an hour. */
const WAIT_MS = { least: 1000, unstated: 60_000, most: 3_660_000 };

const Stored = z.object({ until: z.iso.datetime() });

/** Whether the answer is a refusal for asking too often. */
export function isLimited({ status, headers, body }: Answer): boolean {
  if (status !== 403) return status === 429;
  return (
    "retry-after" in headers || headers["x-ratelimit-remaining"] === "0" || /rate limit|abuse detection/i.test(body)
  );
}

/** When the forge may next be asked, if the answer says to wait. One that uses up the last request says so too. */
export function limitEndOf(answer: Answer, now: number): string | undefined {
  const { "retry-after": retry, "x-ratelimit-remaining": remaining, "x-ratelimit-reset": reset, date } = answer.headers;
  if (!isLimited(answer) && remaining !== "0") return undefined;
  // The forge's times are by its own clock.
  const forgeNow = Date.parse(date ?? "") || now;
  const stated = [
    /^\d+$/.test(retry ?? "") ? Number(retry) * 1000 : Date.parse(retry ?? "") - forgeNow,
    remaining === "0" ? Number(reset) * 1000 - forgeNow : NaN,
  ].filter(Number.isFinite);
  const wait = stated.length > 0 ? Math.max(...stated) : WAIT_MS.unstated;
  return new Date(now + Math.min(Math.max(wait, WAIT_MS.least), WAIT_MS.most)).toISOString();
}

/** The end of a forge's rate limit, in a file that every process reads before it asks. */
export class RateLimit {
  readonly #file: string;

  constructor(site: ForgeSite, dataDir: string) {
    const address = new URL(site.url).href.replace(/\/+$/, "");
    const name = createHash("sha256").update(address).digest("hex").slice(0, 16);
    this.#file = join(dataDir, "rate-limits", `${name}.json`);
  }

  /** Undefined if the forge may be asked now. */
  get until(): string | undefined {
    const until = readRecord(this.#file, Stored)?.until;
    const left = Date.parse(until ?? "") - Date.now();
    // A longer one was stored before the clock was put back.
    return left > 0 && left <= WAIT_MS.most ? until : undefined;
  }

  /** Notes what the answer says, and gives the end of any limit that it reports. */
  note(answer: Answer): string | undefined {
    const stated = limitEndOf(answer, Date.now());
    if (stated === undefined) return undefined;
    const known = this.until;
    const until = known !== undefined && known > stated ? known : stated;
    ensureFile(this.#file, JSON.stringify({ until }));
    return until;
  }
}
