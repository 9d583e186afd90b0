import { test } from "vitest";
import type { z } from "zod";
import { inputFields, OPERATION_NAMES, routeOf } from "../../engine/contract/http.ts";
import { operations, Overrides, type OperationName } from "../../engine/contract/operations.ts";
import { code, expectGenerated, table } from "./generated.ts";

const SETTINGS = Object.keys(Overrides.shape);

/** An operation that takes most of a task's settings has them as one word. */
function inputOf(name: OperationName): string {
  const fields = Object.entries(inputFields(name) as Record<string, z.ZodType>).filter(
    ([field]) => !routeOf(name).path.includes(`:${field}`),
  );
  const isTask = fields.filter(([field]) => SETTINGS.includes(field)).length > SETTINGS.length / 2;
  const own = fields
    .filter(([field]) => !(isTask && SETTINGS.includes(field)))
    .map(([field, schema]) => code(schema.safeParse(undefined).success ? `${field}?` : field));
  return [...own, ...(isTask ? ["settings"] : [])].join(", ");
}

test("the reference has every operation of the API", async () => {
  const rows = OPERATION_NAMES.map((name) => {
    const { method, path } = routeOf(name);
    return [code(`${method} ${path}`), inputOf(name), operations[name].summary];
  });
  await expectGenerated("operations.md", {
    operations: table(["Route", "Input", "Meaning"], rows),
    settings: `${SETTINGS.map(code).join(", ")}.`,
  });
});
