import { expect, test } from "vitest";
import { z } from "zod";
import { RunEvent } from "./events.ts";
import { lenient } from "./lenient.ts";
import { ErrorBody } from "./problems.ts";
import { Run } from "./run.ts";
import { Settings } from "./settings.ts";

const SETTINGS = {
  agent: "any",
  workflow: "split",
  base: "main",
  gates: ["merge", "deploy"],
  permissions: "reads",
  checks: [],
  setup: [],
  copy: [],
  region: { name: "north" },
  budget: { tokens: 5, turns: 3 },
  instructions: { deploy: "Slowly" },
};

test("later values and keys are kept at any depth, and the strict schema still refuses them", () => {
  expect(lenient(Settings).parse(SETTINGS)).toEqual(SETTINGS);
  expect(Settings.safeParse(SETTINGS).success).toBe(false);
});

test.for([{ workflow: 3 }, { agent: undefined }, { budget: { tokens: -1 } }, { gates: "merge" }])(
  "%o is still damage",
  (damage) => {
    expect(lenient(Settings).safeParse({ ...SETTINGS, ...damage }).success).toBe(false);
  },
);

test.for(Object.entries({ RunEvent, Run, ErrorBody }))("no enumeration or object in %s stays closed", ([, schema]) => {
  const closed = /"enum":|"additionalProperties":false/;
  expect(JSON.stringify(z.toJSONSchema(schema))).toMatch(closed);
  expect(JSON.stringify(z.toJSONSchema(lenient(schema)))).not.toMatch(closed);
});
