import type { HonoRequest } from "hono";
import { isUtf8 } from "node:buffer";
import { z } from "zod";
import { parseInput, VibeError } from "../contract/errors.ts";
import { CLIENT_HEADER, inputFields } from "../contract/http.ts";
import { LIMITS } from "../contract/limits.ts";
import type { OperationName } from "../contract/operations.ts";
import { parseJson } from "../system/files.ts";

type Fields = Record<string, unknown>;

const Body = z.record(z.string(), z.unknown(), "The body must be a JSON object.");
const ClientName = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,31}$/, `${CLIENT_HEADER} must be a short lower-case name, such as neovim.`)
  .default("api");

export function clientNameOf(request: HonoRequest): string {
  return parseInput(ClientName, request.header(CLIENT_HEADER));
}

/** An operation's input, gathered from the path and the query or body. The seam checks it. */
export async function inputOf(request: HonoRequest, name: OperationName): Promise<Fields> {
  const fields = request.method === "POST" ? await bodyOf(request, LIMITS.requestBytes) : queryOf(request, name);
  const run = request.param("run");
  if (run === undefined) return fields;
  if ("run" in fields && fields.run !== run) throw new VibeError("invalid_input", "Name the run only in the path.");
  return { ...fields, run };
}

/** No body counts as `{}`. */
export async function bodyOf(request: HonoRequest, maxBytes: number): Promise<Fields> {
  return parseInput(Body, parseJson((await textOf(request, maxBytes)) || "{}"));
}

/** Hono's `bodyLimit` throws on a request with no Content-Length, unless its adapter may replace the global Request. */
async function textOf(request: HonoRequest, maxBytes: number): Promise<string> {
  const refuseOver = (bytes: number): void => {
    if (bytes > maxBytes)
      throw new VibeError("too_large", `The body is over the limit of ${maxBytes.toLocaleString("en")} bytes.`);
  };
  refuseOver(Number(request.header("Content-Length")));
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  // Cancelling would close the socket before the refusal is sent.
  for await (const chunk of request.raw.body?.values({ preventCancel: true }) ?? []) {
    bytes += chunk.length;
    refuseOver(bytes);
    chunks.push(chunk);
  }
  const body = Buffer.concat(chunks);
  if (!isUtf8(body)) throw new VibeError("invalid_input", "The body is not UTF-8 text. Send it as UTF-8.");
  return new TextDecoder().decode(body);
}

/** A value is text if its field takes that text, and otherwise JSON: `query=12` is a string and `after=12` a number. */
function queryOf(request: HonoRequest, name: OperationName): Fields {
  const schemas = new Map(Object.entries(inputFields(name)));
  const entries = Object.entries(request.query()).flatMap(([key, text]) => {
    if (schemas.get(key)?.safeParse(text).success) return [[key, text]];
    return text === "" ? [] : [[key, parseJson(text) ?? text]];
  });
  return Object.fromEntries(entries);
}

/** Where a run's stream starts. A reconnecting `EventSource` repeats its first URL, so its header wins. */
export function cursorOf(request: HonoRequest): number {
  const text = request.header("Last-Event-ID") || request.query("after") || "0";
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new VibeError("invalid_input", "after and Last-Event-ID must be a seq: a whole number, 0 or more.");
}
