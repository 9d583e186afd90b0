import { expect, test } from "vitest";
import { limitEndsAt } from "./limit-time.ts";

const NOW = Date.parse("2030-03-09T20:00:00Z");
const endOf = async (answer: string, reported: Parameters<typeof limitEndsAt>[1] = null, now = NOW) => {
  const time = await limitEndsAt(answer, reported, now);
  return time && new Date(time).toISOString().slice(5, 19);
};

test.for([
  ["You've hit your limit · resets 9:09pm (UTC)", "03-09T21:10:00"],
  ["5-hour limit reached ∙ resets 3am (Europe/Paris)", "03-10T02:01:00"],
  // Clocks in New York go forward that night.
  ["resets 9am (America/New_York)", "03-10T13:01:00"],
  ["Weekly limit reached · resets Mar 12, 3pm (Asia/Kolkata)", "03-12T09:31:00"],
  ["Please try again in 20 seconds.", "03-09T20:00:20"],
  ["Or try again in 2 days 3 hours 5 minutes.", "03-11T23:05:00"],
  ["Retry after 90 seconds", "03-09T20:01:30"],
  ["resets 7:58pm (UTC)", undefined],
  ["Rate limit exceeded at 21:00. Try again later.", undefined],
  ["try again in 400 days", undefined],
])("%s", async ([answer, expected]) => {
  expect(await endOf(answer!)).toBe(expected);
});

test("a time with no zone is this machine's", async () => {
  const now = new Date(2030, 0, 1, 20).getTime();

  expect(await limitEndsAt("Or try again at 9:09 PM.", null, now)).toBe(new Date(2030, 0, 1, 21, 10).getTime());
  expect(await limitEndsAt("try again at Jan 3rd, 2030 9:09 AM.", null, now)).toBe(
    new Date(2030, 0, 3, 9, 10).getTime(),
  );
});

test("what the agent reported counts only while it is about this limit", async () => {
  const resets_at = "2030-03-09T23:00:00Z";

  expect(await endOf("resets 9pm (UTC)", { status: "reached", resets_at })).toBe("03-09T23:00:00");
  expect(await endOf("resets 9pm (UTC)", { status: "near", resets_at })).toBe("03-09T21:01:00");
  expect(await endOf("Limited", { status: "near", resets_at })).toBe("03-09T23:00:00");
  expect(await endOf("Limited", { status: "fine", resets_at })).toBeUndefined();
  expect(await endOf("Limited", { status: "reached", resets_at: "2030-03-09T19:00:00Z" })).toBeUndefined();
});
