import type { HonoRequest } from "hono";
import { z } from "zod";
import { parseInput, VibeError } from "../contract/errors.ts";
import { CLIENT_HEADER, inputFields } from "../contract/http.ts";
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
  const fields = request.method === "POST" ? await bodyOf(request) : queryOf(request, name);
  const run = request.param("run");
  if (run === undefined) return fields;
  if ("run" in fields && fields.run !== run) throw new VibeError("invalid_input", "Name the run only in the path.");
  return { ...fields, run };
}

/** No body counts as `{}`. */
export async function bodyOf(request: HonoRequest): Promise<Fields> {
  return parseInput(Body, parseJson((await request.text()) || "{}"));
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
