import { expect, test } from "vitest";
import { timeIn } from "./time-words.ts";

const NOW = Date.parse("2030-03-30T20:00:00Z");

test.for([
  ["2030-04-02T02:00:00.000Z", "2030-04-02T02:00"],
  ["2030-04-02 02:00 (Europe/Paris)", "2030-04-02T00:00"],
  ["02:00 (UTC)", "2030-03-31T02:00"],
  ["Tomorrow 6AM (Europe/Paris)", "2030-03-31T04:00"],
  ["in 3 hours", "2030-03-30T23:00"],
])("%s", async ([text, time]) => {
  expect(await timeIn(text!, NOW)).toEqual({ time: Date.parse(`${time}Z`), isWhole: true });
});
