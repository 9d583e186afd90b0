import { Ajv2020 } from "ajv/dist/2020.js";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

const FILE = join(import.meta.dirname, "../../node_modules/@agentclientprotocol/sdk/schema/v1/schema.json");
const schema = JSON.parse(readFileSync(FILE, "utf8"));
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(schema, "acp");

/** One line of a connection, and who wrote it. */
export interface Line {
  from: "client" | "agent";
  text: string;
}

export function expectToBe(definition: string, value: unknown): void {
  const validate = ajv.getSchema(`acp#/$defs/${definition}`)!;
  const sent = JSON.parse(JSON.stringify(value));
  expect(validate(sent), `${definition} ${JSON.stringify(value)}: ${ajv.errorsText(validate.errors)}`).toBe(true);
}

/** The whole schema takes any params, as those of an extension. So each message is held to its method's own definition. */
function definitionOf(method: string, kind: RegExp, servedBy: Line["from"]): string {
  const names = Object.keys(schema.$defs).filter((name) => {
    const definition = schema.$defs[name];
    return (
      definition["x-method"] === method && kind.test(name) && [servedBy, "protocol"].includes(definition["x-side"])
    );
  });
  expect(names, `the ${servedBy}'s method ${method}`).toHaveLength(1);
  return names[0];
}

/** Checks every line of one connection, in both directions, and gives the messages. */
export function expectValid(lines: Line[]) {
  const methods = new Map<string, string>();
  return lines.map(({ from, text }) => {
    const message = JSON.parse(text);
    const to = from === "client" ? "agent" : "client";
    expect(message.jsonrpc).toBe("2.0");
    if (message.method) {
      if ("id" in message) methods.set(`${from} ${message.id}`, message.method);
      expectToBe(definitionOf(message.method, "id" in message ? /Request$/ : /Notification$/, to), message.params);
    } else if (message.error) expectToBe("Error", message.error);
    else expectToBe(definitionOf(methods.get(`${to} ${message.id}`)!, /Response$/, from), message.result);
    return message;
  });
}
