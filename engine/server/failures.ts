import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { messageOf, VibeError, type ErrorCode } from "../contract/errors.ts";

/** Any other code says that the run, the repository or the machine is not in a state for the request: 409. */
const STATUS_BY_CODE: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  invalid_input: 400,
  unknown_agent: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  too_large: 413,
  locked_out: 429,
  storage: 500,
  internal: 500,
};

export function respondWithError(cause: unknown, context: Context): Response {
  const error = VibeError.from(cause);
  if (error.code === "unauthorized") context.header("WWW-Authenticate", "Bearer");
  return context.json({ error }, STATUS_BY_CODE[error.code] ?? 409);
}

/** For a request whose URL or Host can't be parsed, and so reaches no route. */
export function respondToMalformed(cause: unknown): Response {
  const error = new VibeError("invalid_input", `The request is malformed: ${messageOf(cause)}.`);
  return Response.json({ error }, { status: 400 });
}
