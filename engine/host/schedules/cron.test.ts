import { expect, test } from "vitest";
import { nextTime, timingOf } from "./cron.ts";

const NEW_YORK = "America/New_York";
const NOW = Date.parse("2027-01-01T12:00:00Z");

/** As a host finds them: each from a moment after the one before. */
async function times(cron: string, zone: string, from: string, count: number): Promise<string[]> {
  const found: string[] = [];
  for (let after = Date.parse(from); found.length < count; after = Date.parse(found.at(-1)!) + 900)
    found.push((await nextTime(cron, zone, after))!);
  return found.map((time) => time.slice(5, 16));
}

test("a time that the clocks skip comes as they jump", async () => {
  expect(await times("30 2 * * *", NEW_YORK, "2027-03-13T00:00Z", 3)).toEqual([
    "03-13T07:30",
    "03-14T07:00",
    "03-15T06:30",
  ]);
});

test("a time that the clocks repeat comes once, and an hourly one in both hours", async () => {
  expect(await times("30 1 * * *", NEW_YORK, "2027-11-07T00:00Z", 2)).toEqual(["11-07T05:30", "11-08T06:30"]);
  expect(await times("30 1 * * *", NEW_YORK, "2027-11-07T06:10Z", 1)).toEqual(["11-08T06:30"]);
  expect(await times("0 * * * *", NEW_YORK, "2027-11-07T04:30Z", 3)).toEqual([
    "11-07T05:00",
    "11-07T06:00",
    "11-07T07:00",
  ]);
});

test.each([
  [" 0  6 * * MON\r\n", "UTC", "Mondays at 06:00", "2027-01-04T06:00"],
  ["@daily", "asia/tokyo", "Every day at 00:00", "2027-01-01T15:00"],
  [
    "*/15 9-17 * * 1-5",
    NEW_YORK,
    "Every 15 minutes, between 09:00 and 17:59, Monday through Friday",
    "2027-01-01T14:00",
  ],
  ["0 0 29 2 *", "UTC", "At 00:00, on day 29 of the month, only in February", "2028-02-29T00:00"],
])("%j in %s is put in words", async (cron, zone, words, next) => {
  expect(await timingOf(cron, zone, NOW)).toMatchObject({ words, next_at: `${next}:00.000Z` });
});

test.each([
  ["", "UTC", /is not a cron expression\. Give the minute/],
  ["* * * * * *", "UTC", /is not a cron expression/],
  ["2030-01-01T06:00:00", "UTC", /is not a cron expression/],
  ["61 * * * *", "UTC", /\(Invalid value for minute: 61\)/],
  ["@reboot", "UTC", /is not a cron expression/],
  ["0 0 30 2 *", "UTC", /never comes/],
  ["@daily", "Mars/Base", /no time zone "Mars\/Base"/],
])("%j in %s is refused", async (cron, zone, message) => {
  await expect(timingOf(cron, zone, NOW)).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringMatching(message),
  });
});
