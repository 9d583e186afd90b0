import { expect, test } from "vitest";
import { UserConfig } from "../contract/settings.ts";
import { parseConfig } from "./config-file.ts";

const parse = (text: string) => parseConfig("config.json", text, UserConfig);

test("comments, CRLF, trailing commas and other letter case read like a clean file", () => {
  const saved =
    '// Mine\r\n{\r\n\r\n  "Permissions": "ASK", /* careful */\r\n  "CHECKS": ["NPM test",],\r\n  "budget": {"Cost": 2},\r\n}\r\n';
  expect(parse(saved)).toEqual({ permissions: "ask", checks: ["NPM test"], budget: { cost: 2 } });
  expect(parse("// Nothing yet\n")).toEqual({});
});

test.for([
  ['{\n"chekcs": []}', 'line 2: unknown key "chekcs". Did you mean "checks"?'],
  ['{"budget": {"token": 5}}', 'Did you mean "tokens"?'],
  ['{"agent": "a",\n"Agent": "b"}', 'line 2: "agent" is set twice'],
  ['{\n\n"checks": "npm test"}', 'line 3: "checks" is wrong. Give a list.'],
  ['{"checks": ["a"', "not valid JSON"],
  ["{\0}\0", "Save the file as UTF-8"],
  ["[".repeat(100_000), "nest over 16 deep"],
])("names the line and the cause (%#)", ([text, message]) => {
  expect(() => parse(text)).toThrow(message);
});
