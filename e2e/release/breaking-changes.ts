// oxlint-disable-next-line typescript/no-explicit-any
type Json = any;

/** A program sends input and reads output, so input may only widen, and output may only gain. */
type Direction = "input" | "output";

const UPPER_BOUNDS = ["maximum", "exclusiveMaximum", "maxLength", "maxItems"];
const LOWER_BOUNDS = ["minimum", "exclusiveMinimum", "minLength", "minItems"];

/** How a program written against one JSON Schema could fail with another. New types and enum values are no break. */
export function schemaBreaks(before: Json, after: Json, direction: Direction, path: string): string[] {
  const choices = (schema: Json): Json[] => schema.anyOf ?? schema.oneOf ?? [schema];
  if (choices(before).length > 1 || choices(after).length > 1) {
    const lost = choices(before).flatMap((choice) => {
      const tag = choice.properties?.type?.const;
      const candidates = choices(after).filter((candidate) => candidate.properties?.type?.const === tag);
      const results = candidates.map((candidate) =>
        schemaBreaks(choice, candidate, direction, tag ? `${path}.${tag}` : path),
      );
      return results.toSorted((first, second) => first.length - second.length)[0] ?? `${path}.${tag} is gone`;
    });
    const types = choices(before).map((choice) => choice.type);
    const widened = direction === "output" && choices(after).some((choice) => !types.includes(choice.type));
    return [...lost, ...(widened ? [`${path} can have a new type`] : [])];
  }

  const breaks = ["$ref", "type", "const"]
    .filter((key) => String(before[key]) !== String(after[key]))
    .map((key) => `${path} has another ${key}`);
  for (const value of before.enum ?? [])
    if (after.enum?.includes(value) === false) breaks.push(`${path} lost ${value}`);
  if (before.items) breaks.push(...schemaBreaks(before.items, after.items ?? {}, direction, `${path}[]`));
  for (const [name, field] of Object.entries(before.properties ?? {})) {
    // The docs say that this field of a run may change in any version.
    if (name === "progress" && path === "Run") continue;
    const now = after.properties?.[name];
    breaks.push(...(now ? schemaBreaks(field, now, direction, `${path}.${name}`) : [`${path}.${name} is gone`]));
  }
  const [promised, given] = direction === "output" ? [before, after] : [after, before];
  for (const name of promised.required ?? []) {
    if (!given.required?.includes(name))
      breaks.push(`${path}.${name} is ${direction === "output" ? "no longer" : "now"} required`);
  }
  if (direction === "output") return breaks;
  const tighter = [
    ...UPPER_BOUNDS.filter((key) => (after[key] ?? Infinity) < (before[key] ?? Infinity)),
    ...LOWER_BOUNDS.filter((key) => (after[key] ?? -Infinity) > (before[key] ?? -Infinity)),
    ...(after.pattern && after.pattern !== before.pattern ? ["pattern"] : []),
    ...(after.enum && !before.enum ? ["enum"] : []),
  ];
  return [...breaks, ...tighter.map((key) => `${path} has a tighter ${key}`)];
}

export function apiBreaks(before: Json, after: Json): string[] {
  const breaks = Object.entries<Json>(before.components.schemas).flatMap(([name, schema]) =>
    schemaBreaks(schema, after.components.schemas[name] ?? {}, "output", name),
  );
  for (const [path, methods] of Object.entries<Json>(before.paths)) {
    for (const [method, route] of Object.entries<Json>(methods)) {
      const name = `${method.toUpperCase()} ${path}`;
      const now = after.paths[path]?.[method];
      if (!now) breaks.push(`${name} is gone`);
      else
        breaks.push(
          ...schemaBreaks(inputOf(route), inputOf(now), "input", name),
          ...schemaBreaks(outputOf(route), outputOf(now), "output", name),
        );
    }
  }
  return breaks;
}

/** A route's parameters and body, as one object. */
function inputOf({ parameters = [], requestBody }: Json): Json {
  const fields = parameters.map(({ name, schema }: Json) => [name, schema]);
  return {
    properties: {
      ...Object.fromEntries(fields),
      ...(requestBody && { body: requestBody.content["application/json"].schema }),
    },
    required: parameters.filter(({ required }: Json) => required).map(({ name }: Json) => name),
  };
}

function outputOf({ responses }: Json): Json {
  const bodies = Object.entries<Json>(responses).flatMap(([status, { content = { none: { schema: {} } } }]) =>
    Object.entries<Json>(content).map(([type, { schema }]) => [`${status} ${type}`, schema]),
  );
  return { properties: Object.fromEntries(bodies) };
}
