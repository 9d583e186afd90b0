import { z } from "zod";
import { parseInput, VibeError } from "../contract/errors.ts";
import { API_ROOT, Pairing, routeOf, type PairRequest } from "../contract/http.ts";
import { lenient } from "../contract/lenient.ts";
import type { OperationName } from "../contract/operations.ts";
import { ErrorBody } from "../contract/problems.ts";
import { WatchTarget } from "../contract/service-operations.ts";
import { RunRef } from "../contract/values.ts";

/** Where a project is served, and the token that opens it. */
export interface Endpoint {
  api: string;
  token: string;
  /** The `VIBE_RUN` of a caller that is an agent. */
  agentRun?: string;
}

const Failure = lenient(z.object({ error: ErrorBody }));

export function unreachable(cause?: unknown): VibeError {
  const message = "Vibe's server didn't answer. Check that it is running, and look at the run before you try again.";
  return new VibeError("unreachable", message, { cause });
}

/** The error in a body. Anything else came from something that isn't Vibe, such as a proxy with nothing behind it. */
export function errorIn(body: unknown): VibeError {
  const error = Failure.safeParse(body).data?.error;
  return error ? VibeError.fromBody(error) : unreachable();
}

/** Fetches, and throws a `VibeError` unless the answer is a success. */
export async function send(url: string, init: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch((cause: unknown) => Promise.reject(unreachable(cause)));
  if (response.ok) return response;
  if (response.status === 413 && !response.headers.get("Content-Type")?.includes("json"))
    throw new VibeError(
      "too_large",
      "The proxy in front of Vibe refused this as too large. Raise its limit on bodies.",
    );
  throw errorIn(await jsonOf(response));
}

export function jsonOf(response: Response): Promise<unknown> {
  return response.json().catch((cause: unknown) => Promise.reject(unreachable(cause)));
}

/** Checked here because a URL would resolve a name such as `..` before the server could refuse it. */
export function runPath(run: unknown): string {
  return `/runs/${parseInput(z.object({ run: RunRef }), { run }).run}`;
}

export function screenPath(given: WatchTarget): string {
  const target = parseInput(WatchTarget, given);
  return "run" in target ? `${runPath(target.run)}/dev-screen` : `/shells/${target.shell}/screen`;
}

export function requestFor(name: OperationName, input: object): { path: string; method: string; body?: string } {
  const { method, path: pattern } = routeOf(name);
  const { run, ...others } = input as Record<string, unknown>;
  const isUnderRun = pattern.startsWith("/runs/:run");
  const path = isUnderRun ? pattern.replace("/runs/:run", runPath(run)) : pattern;
  const fields = isUnderRun ? others : input;
  if (method === "POST") return { method, path, body: JSON.stringify(fields) };
  const query = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]): [string, string] => [key, typeof value === "string" ? value : JSON.stringify(value)]);
  return { method, path: query.length > 0 ? `${path}?${new URLSearchParams(query).toString()}` : path };
}

/** Trades a pairing code for a token of the server at `url`. */
export async function pair(url: string, code: string, device: Omit<PairRequest, "code"> = {}): Promise<Pairing> {
  const response = await send(`${url}${API_ROOT}/pair`, { method: "POST", body: JSON.stringify({ code, ...device }) });
  return lenient(Pairing).parse(await jsonOf(response));
}
