import { readFileSync } from "node:fs";
import { join } from "node:path";
import { format } from "prettier";
import { expect, test } from "vitest";
import { z } from "zod";
import { RunEvent } from "./events.ts";

const PAGE = join(import.meta.dirname, "../../docs/reference/events.md");
const HEADING = "## Event types\n";

function typeOf(schema: z.core.JSONSchema._JSONSchema | undefined): string {
  if (typeof schema !== "object") return "any";
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
  if (schema.type === "array") return `${typeOf(schema.items as typeof schema).replace(/^".*"$/, "($&)")}[]`;
  if (schema.properties) return `{ ${fieldsOf(schema).join("; ")} }`;
  return schema.type === "integer" ? "number" : String(schema.type ?? "any");
}

function fieldsOf({ properties = {}, required = [] }: z.core.JSONSchema.JSONSchema): string[] {
  return Object.entries(properties).map(
    ([name, field]) => `${name}${required.includes(name) ? "" : "?"}: ${typeOf(field)}`,
  );
}

test("the event reference is true to the schemas (`vitest -u` rewrites it)", async () => {
  const entries = RunEvent.options.map((option) => {
    const fields = fieldsOf(z.toJSONSchema(option)).filter((field) => !/^(type|run|request\?):/.test(field));
    const block = fields.length > 0 ? `\n\`\`\`text\n${fields.join("\n")}\n\`\`\`\n` : "";
    return `### \`${option.shape.type.value}\`\n\n${option.description}\n${block}`;
  });
  const [introduction] = readFileSync(PAGE, "utf8").split(HEADING);
  await expect(
    await format([introduction + HEADING, ...entries].join("\n"), { parser: "markdown" }),
  ).toMatchFileSnapshot(PAGE);
});
