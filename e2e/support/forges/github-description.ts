// Holds the local GitHub to GitHub's published description of its API.
import { Ajv, type ValidateFunction } from "ajv";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

interface Schema {
  $ref?: string;
  type?: string;
  nullable?: boolean;
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
  oneOf?: Schema[];
  anyOf?: Schema[];
  allOf?: Schema[];
}

interface Content {
  $ref?: string;
  content?: Record<string, { schema: Schema }>;
}

interface Operation {
  parameters?: { $ref?: string; name: string; in: string; required?: boolean; schema: Schema }[];
  requestBody?: Content;
  responses: Record<string, Content>;
}

interface Description {
  paths: Record<string, Record<string, Operation>>;
}

/** GitHub's guide says that any route can give these, and the description lists them only for some. */
const ANYWHERE = [301, 304, 307, 401, 403, 404];
const PLACEHOLDERS: Record<string, unknown> = { string: "", integer: 0, number: 0, boolean: false, array: [] };

const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false, code: { optimize: false } });
const validators = new Map<string, ValidateFunction>();
let description: Description | undefined;

function load(): Description {
  const file = createRequire(import.meta.url).resolve("@octokit/openapi/generated/api.github.com.json");
  return (description ??= JSON.parse(readFileSync(file, "utf8")) as Description);
}

function resolve<Part extends { $ref?: string }>(part: Part): Part {
  if (!part.$ref) return part;
  const keys = part.$ref.split("/").slice(1);
  return resolve(keys.reduce<object>((found, key) => Reflect.get(found, key), load()) as Part);
}

/** From OpenAPI's dialect. It also allows no field that the description lacks, so that a misspelt one is caught. */
function toJsonSchema(source: Schema): object {
  const { nullable, properties, items, oneOf, anyOf, allOf, ...rest } = resolve(source);
  const fields = Object.entries(properties ?? {}).map(([name, field]) => [name, toJsonSchema(field)]);
  const schema = {
    ...rest,
    ...(fields.length > 0 && { properties: Object.fromEntries(fields), additionalProperties: false }),
    ...(items && { items: toJsonSchema(items) }),
    ...((oneOf ?? anyOf) && { anyOf: (oneOf ?? anyOf)!.map(toJsonSchema) }),
    ...(allOf && { allOf: allOf.map(toJsonSchema) }),
  };
  return nullable ? { anyOf: [{ type: "null" }, schema] } : schema;
}

function check(what: string, schema: Schema, value: unknown): void {
  const validate = validators.get(what) ?? ajv.compile(toJsonSchema(schema));
  validators.set(what, validate);
  if (!validate(value)) throw new Error(`${what} is not as GitHub describes it: ${JSON.stringify(validate.errors)}`);
}

/** Adds the required fields that mean nothing to a test, such as the many addresses. */
function complete(source: Schema, value: unknown): unknown {
  const schema = resolve(source);
  if (value === null || (value === undefined && schema.nullable)) return null;
  const [choice] = schema.oneOf ?? schema.anyOf ?? schema.allOf ?? [];
  if (choice) return complete(choice, value);
  if (Array.isArray(value)) return value.map((item) => complete(schema.items ?? {}, item));
  if (!schema.properties) return value ?? schema.enum?.[0] ?? PLACEHOLDERS[schema.type ?? ""] ?? {};
  const given = JSON.parse(JSON.stringify(value ?? {})) as Record<string, unknown>;
  const names = new Set([...Object.keys(given), ...(schema.required ?? [])]);
  return Object.fromEntries([...names].map((name) => [name, complete(schema.properties![name] ?? {}, given[name])]));
}

/** One route, such as `GET /user`. Each method throws on a mismatch. */
export class DescribedRoute {
  readonly #route: string;
  readonly #operation: Operation;

  constructor(route: string) {
    const [method = "", path = ""] = route.split(" ");
    const operation = load().paths[path]?.[method.toLowerCase()];
    if (!operation) throw new Error(`GitHub has no ${route}.`);
    this.#route = route;
    this.#operation = operation;
  }

  checkRequest(parameters: Record<string, string>, body: unknown): void {
    const described = (this.#operation.parameters ?? []).map(resolve);
    const properties = Object.fromEntries(described.map(({ name, schema }) => [name, schema]));
    const required = described.filter((parameter) => parameter.required).map(({ name }) => name);
    const typed = Object.entries(parameters).map(([name, text]) => [
      name,
      properties[name]?.type === "integer" ? Number(text) : text,
    ]);
    if (described.length === 0 && typed.length > 0) throw new Error(`${this.#route} takes no parameters.`);
    check(`A parameter of ${this.#route}`, { type: "object", properties, required }, Object.fromEntries(typed));
    const schema = this.#operation.requestBody?.content?.["application/json"]?.schema;
    if (schema) check(`The body of ${this.#route}`, schema, body);
    else if (body !== undefined) throw new Error(`${this.#route} takes no body.`);
  }

  /** Gives the whole reply that has these fields. */
  reply(status: number, fields: unknown): unknown {
    const response = this.#operation.responses[status];
    if (!response && !ANYWHERE.includes(status)) throw new Error(`${this.#route} never answers ${status}.`);
    const schema = response
      ? resolve(response).content?.["application/json"]?.schema
      : { $ref: "#/components/schemas/basic-error" };
    if (!schema || fields === undefined) return fields;
    const value = complete(schema, fields);
    check(`The ${status} of ${this.#route}`, schema, value);
    return value;
  }
}
