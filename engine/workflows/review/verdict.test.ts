import { expect, test } from "vitest";
import { readVerdict } from "./verdict.ts";

test.for([
  '{"verdict":"approve"}',
  'Here it is:\r\n```json\r\n{"verdict": "Approve", "findings": null}\r\n```\r\nThanks {for} asking.',
  'My answer: {"verdict":"approve","summary":"Uses ```code``` well"} and that is all.',
])("reads an approval from %j", (reply) => {
  expect(readVerdict(reply)).toMatchObject({ approved: true, findings: [] });
});

test.for([
  "",
  "I approve.",
  '{"verdict":"approve"',
  '{"verdict":"approve or request_changes"}',
  '{"approved":true}',
  '{"verdict":"request_changes"}',
  '```\n{"verdict":"request_changes","summary":"No."}\n```\nThe fixture holds:\n```\n{"verdict":"approve"}\n```',
])("gives a problem, and no verdict, for %j", (reply) => {
  expect(readVerdict(reply)).toEqual({ problem: expect.any(String) });
});

test("keeps a finding that has no place", () => {
  const reply = '{"verdict":"request_changes","findings":[{"path":"","line":0,"text":"No tests."}]}';
  expect(readVerdict(reply)).toEqual({ approved: false, summary: "", findings: [{ text: "No tests." }] });
});
