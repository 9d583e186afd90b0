// The same trouble has the same message each time, since it is logged only when it changes.
import { stripVTControlCharacters } from "node:util";
import type { ForgeSite } from "../contract/forge.ts";
import { formatMoment } from "../contract/wording.ts";
import { ForgeError } from "./forge.ts";

const MOST_REASON_CHARS = 500;

function nameOf({ kind, url }: ForgeSite): string {
  const { hostname } = new URL(url);
  if (hostname === "github.com") return "GitHub";
  return `${kind === "github" ? "GitHub" : "The forge"} at ${hostname}`;
}

export function offline(site: ForgeSite, why = "Check the network.", status?: number): ForgeError {
  return new ForgeError({ kind: "offline", message: `${nameOf(site)} can't be reached. ${why}` }, status);
}

export function timedOut(site: ForgeSite, timeoutMs: number): ForgeError {
  return offline(site, `It gave no answer in ${timeoutMs / 1000} seconds. Check the network.`);
}

export function signedOut(site: ForgeSite, advice: string, status?: number): ForgeError {
  return new ForgeError({ kind: "signed_out", message: `${nameOf(site)} needs you to sign in. ${advice}` }, status);
}

export function limited(site: ForgeSite, until: string, status?: number): ForgeError {
  const message = `${nameOf(site)} has had too many requests. Try again ${formatMoment(Date.parse(until))}.`;
  return new ForgeError({ kind: "limited", message, until }, status);
}

/** @param reason May be in the forge's own words. */
export function refused(site: ForgeSite, reason: string, status?: number): ForgeError {
  const plain = stripVTControlCharacters(reason)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/[^.]*\brequest id\b[^.]*\.?/gi, "")
    .trim()
    .slice(0, MOST_REASON_CHARS);
  const message = `${nameOf(site)} refused the request: ${plain}${/[.!?]$/.test(plain) ? "" : "."}`;
  return new ForgeError({ kind: "refused", message }, status);
}

/** Undefined if the forge answers that it won't tell. Any other trouble still throws. */
export async function unlessRefused<Result>(asking: Promise<Result>): Promise<Result | undefined> {
  try {
    return await asking;
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

export function isRefusal(error: unknown, status?: number): error is ForgeError {
  if (!(error instanceof ForgeError) || error.trouble.kind !== "refused") return false;
  return status === undefined ? error.status !== undefined : error.status === status;
}
