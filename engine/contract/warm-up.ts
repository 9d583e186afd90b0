import { z } from "zod";

/**
 * Gives the schema to use now. Compiling one makes it several times faster, but costs more than a short run's few uses
 * would save, so it is done only after this many.
 */
export function warmingUp<Schema extends z.ZodType>(uses: number, make: () => Schema): () => Schema {
  let schema: Schema | undefined;
  let used = 0;
  return () => {
    schema ??= make();
    if (++used === uses) schema = z.compile(schema);
    return schema;
  };
}

/** For such a schema, which zod would otherwise compile in part at its first use. */
export const UNHURRIED = { jitless: true };
