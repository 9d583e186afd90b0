import { z } from "zod";

const derived = new WeakMap<z.core.$ZodType, z.core.$ZodType>();

/**
 * The schema for reading what a later Vibe may have written: at any depth, an enumeration takes any text and an object
 * keeps the keys that it doesn't list. Everything else is checked as strictly as before.
 *
 * The type stays the strict one, so code that looks a value up in a table needs a way on for one that isn't there.
 */
export function lenient<Schema extends z.core.$ZodType>(schema: Schema): Schema {
  const result = derived.get(schema) ?? opened(schema as z.core.$ZodType as z.core.$ZodTypes);
  derived.set(schema, result);
  return result as Schema;
}

function opened(schema: z.core.$ZodTypes): z.core.$ZodType {
  const { def } = schema._zod;
  const changed = (parts: object): z.core.$ZodType => z.clone<z.core.$ZodType>(schema, { ...def, ...parts });
  switch (def.type) {
    case "enum":
      return z.string();
    case "object": {
      const fields = Object.entries(def.shape).map(([name, field]) => [name, lenient(field)]);
      return changed({ shape: Object.fromEntries(fields), catchall: z.unknown() });
    }
    case "array":
      return changed({ element: lenient(def.element) });
    case "record":
      return changed({ keyType: lenient(def.keyType), valueType: lenient(def.valueType) });
    case "union":
      return changed({ options: def.options.map(lenient) });
    default:
      return "innerType" in def ? changed({ innerType: lenient(def.innerType) }) : schema;
  }
}
