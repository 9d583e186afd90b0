import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { Envelope } from "../../engine/contract/events.ts";
import { openApiDocument } from "../../engine/server/openapi.ts";
import { PACKAGE_ROOT } from "../support/paths.ts";
import { apiBreaks, schemaBreaks } from "./breaking-changes.ts";

const fileOf = (name: string) => join(PACKAGE_ROOT, "docs", "schemas", name);
const committed = (name: string) => JSON.parse(readFileSync(fileOf(name), "utf8"));
const textOf = (document: object) => `${JSON.stringify(document, null, 2)}\n`;

// Each test looks for breaks before it compares the text, so that `vitest -u` can't write a break down as the new truth.
test("the HTTP API keeps all that the committed document promises", async () => {
  const document = openApiDocument("http://127.0.0.1:7428");
  expect(apiBreaks(committed("openapi.json"), document)).toEqual([]);
  await expect(textOf(document)).toMatchFileSnapshot(fileOf("openapi.json"));
});

test("the events keep all that the committed schema promises, and stored ones still parse", async () => {
  const schema = z.toJSONSchema(Envelope, { io: "input" });
  for (const direction of ["output", "input"] as const) {
    expect(schemaBreaks(committed("events.json"), schema, direction, "Envelope")).toEqual([]);
  }
  await expect(textOf(schema)).toMatchFileSnapshot(fileOf("events.json"));
});

test("a removal, a new requirement and a tighter limit are breaks, and additions are not", () => {
  const before = committed("openapi.json");
  const after = structuredClone(before);
  const { Run, Envelope: envelope } = after.components.schemas;
  const create = after.paths["/projects/{project}/runs"].post.requestBody.content["application/json"].schema;
  Run.properties.more = { type: "string" };
  Run.properties.status.enum.push("new");
  create.properties.extra = { type: "string" };
  after.paths["/new"] = after.paths["/pair"];
  expect(apiBreaks(before, after)).toEqual([]);

  delete Run.properties.branch;
  Run.properties.title = { anyOf: [{ type: "string" }, { type: "null" }] };
  Run.properties.status.enum.shift();
  envelope.properties.event.oneOf.shift();
  create.required.push("extra");
  create.properties.prompt.maxLength = 10;
  delete after.paths["/pair"];
  expect(apiBreaks(before, after).toSorted()).toEqual([
    "Envelope.event.run_created is gone",
    "POST /pair is gone",
    "POST /projects/{project}/runs.body.extra is now required",
    "POST /projects/{project}/runs.body.prompt has a tighter maxLength",
    "Run.branch is gone",
    "Run.status lost draft",
    "Run.title can have a new type",
  ]);
});
