import { z } from "zod";
import manifest from "../../package.json" with { type: "json" };
import { Envelope } from "../contract/events.ts";
import {
  API_ROOT,
  OPERATION_NAMES,
  Pairing,
  PairingCode,
  PairRequest,
  routeOf,
  ServedProject,
} from "../contract/http.ts";
import { operations, type OperationName } from "../contract/operations.ts";
import { ErrorBody } from "../contract/problems.ts";
import { Approval, Run } from "../contract/run.ts";
import { FeedUpdate } from "../contract/seam.ts";
import { ScreenUpdate } from "../contract/services.ts";
import { capitalized } from "../contract/wording.ts";

type Json = Record<string, unknown>;

const PROJECT = "/projects/{project}";
const Failure = z.object({ error: ErrorBody });

/** Describes every route under the API's root, from the schemas that check them. */
export function openApiDocument(origin: string): Json {
  const schemas = new Schemas({
    Run,
    Approval,
    Envelope,
    FeedUpdate,
    ScreenUpdate,
    ServedProject,
    PairingCode,
    Pairing,
    Failure,
  });
  const paths: Record<string, Json> = {};
  const failure = { description: "An error", content: jsonContent(schemas.refer(Failure)) };
  const add = (method: string, path: string, { parameters = [], responses, ...rest }: Description): void => {
    const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => pathParameter(name));
    const all = { ...rest, parameters: [...inPath, ...parameters], responses: { ...responses, default: failure } };
    paths[path] = { ...paths[path], [method.toLowerCase()]: all };
  };
  for (const name of OPERATION_NAMES) {
    const { method, path } = routeOf(name);
    add(method, PROJECT + path.replace(":run", "{run}"), describeOperation(name, schemas));
  }
  for (const [method, path, description] of transportRoutes(schemas)) add(method, path, description);
  return {
    openapi: "3.1.0",
    info: { title: "Vibe", version: manifest.version },
    servers: [{ url: origin + API_ROOT }],
    security: [{ token: [] }],
    paths,
    components: { securitySchemes: { token: { type: "http", scheme: "bearer" } }, schemas: schemas.toJson() },
  };
}

interface Description extends Json {
  operationId: string;
  summary: string;
  parameters?: Json[];
  responses: Json;
}

function describeOperation(name: OperationName, schemas: Schemas): Description {
  const { method, path, status } = routeOf(name);
  const { summary, input, output } = operations[name];
  const schema = inputSchema(input);
  if (path.includes(":run")) {
    delete schema.properties?.run;
    schema.required = schema.required?.filter((field) => field !== "run");
  }
  const parameters = Object.entries(schema.properties ?? {}).map(([field, fieldSchema]) => ({
    name: field,
    in: "query",
    required: schema.required?.includes(field) ?? false,
    schema: fieldSchema,
  }));
  return {
    operationId: name,
    summary,
    ...(method === "GET" ? { parameters } : { requestBody: { content: jsonContent(schema) } }),
    responses: { [status]: { description: summary, content: jsonContent(schemas.refer(output, `${name}Output`)) } },
  };
}

/** The routes that are HTTP's own, and no row of the operations table. */
function transportRoutes(schemas: Schemas): [method: string, path: string, Description][] {
  const json = (description: string, schema: Json): Json => ({ description, content: jsonContent(schema) });
  const events = (schema: z.ZodType): Json => ({
    description: "Server-sent events. The schema is that of each event's data",
    content: { "text/event-stream": { schema: schemas.refer(schema) } },
  });
  const text = (description: string): Json => ({
    description,
    content: { "text/plain": { schema: { type: "string" } } },
  });
  const seq = { type: "integer", minimum: 0 };
  const routes: Record<string, Description> = {
    "POST /pair": {
      operationId: "pair",
      summary: "Trade a pairing code for a token, and for a cookie that opens the streams",
      security: [],
      requestBody: { required: true, content: jsonContent(inputSchema(PairRequest)) },
      responses: { 200: json("Paired", schemas.refer(Pairing)) },
    },
    "GET /projects": {
      operationId: "servedProjects",
      summary: "The projects that this server has open",
      responses: { 200: json("The projects", { type: "array", items: schemas.refer(ServedProject) }) },
    },
    [`POST ${PROJECT}/pairing-codes`]: {
      operationId: "pairingCode",
      summary: "Make a code that pairs one browser",
      responses: { 201: json("The code", schemas.refer(PairingCode)) },
    },
    [`GET ${PROJECT}/stream`]: {
      operationId: "feed",
      summary: "Every run, then each one again when it changes",
      responses: { 200: events(FeedUpdate) },
    },
    [`GET ${PROJECT}/runs/{run}/stream`]: {
      operationId: "subscribe",
      summary: "A run's events after a seq, then live ones. Last-Event-ID wins over `after`",
      parameters: [
        { name: "after", in: "query", schema: seq },
        { name: "Last-Event-ID", in: "header", schema: seq },
      ],
      responses: { 200: events(Envelope) },
    },
    [`GET ${PROJECT}/shells/{shell}/screen`]: {
      operationId: "watchShell",
      summary: "What a shell's terminal shows, then its output until it ends",
      responses: { 200: events(ScreenUpdate) },
    },
    [`GET ${PROJECT}/runs/{run}/dev-screen`]: {
      operationId: "watchDev",
      summary: "The end of a dev server's output, then the rest as it comes, and that of each later one",
      responses: { 200: events(ScreenUpdate) },
    },
    [`GET ${PROJECT}/runs/{run}/tool-output/{call}`]: {
      operationId: "toolOutput",
      summary: "A call's complete output, as plain text",
      parameters: [{ name: "Range", in: "header", schema: { type: "string" } }],
      responses: { 200: text("All of it"), 206: text("The range"), 416: { description: "The range is past the end" } },
    },
  };
  return Object.entries(routes).map(([route, description]) => [...(route.split(" ") as [string, string]), description]);
}

/** The document's named schemas. One that is used inside another becomes a reference there too. */
class Schemas {
  readonly #registry = z.registry<{ id: string }>();

  constructor(named: Record<string, z.ZodType>) {
    for (const [id, schema] of Object.entries(named)) this.#registry.add(schema, { id });
  }

  /** @param name For a schema that has none yet. */
  refer(schema: z.ZodType, name = ""): Json {
    const id = this.#registry.get(schema)?.id ?? capitalized(name);
    if (!this.#registry.has(schema)) this.#registry.add(schema, { id });
    return { $ref: pointerTo(id) };
  }

  toJson(): Json {
    const { schemas } = z.toJSONSchema(this.#registry, {
      uri: pointerTo,
      unrepresentable: "any",
      override({ jsonSchema }) {
        // A later version may add fields to what it sends.
        if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      },
    });
    return Object.fromEntries(Object.entries(schemas).map(([id, { $schema: _, $id: _id, ...schema }]) => [id, schema]));
  }
}

function inputSchema(input: z.ZodType): z.core.JSONSchema.JSONSchema {
  const { $schema: _, ...schema } = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
  return schema;
}

function pointerTo(id: string): string {
  return `#/components/schemas/${id}`;
}

function pathParameter(name: string | undefined): Json {
  return { name, in: "path", required: true, schema: { type: "string" } };
}

function jsonContent(schema: Json): Json {
  return { "application/json": { schema } };
}
