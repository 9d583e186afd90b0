import { expect, test } from "vitest";
import type { ForgeComment } from "../../engine/contract/forge-operations.ts";
import { describePlace, threadsOf } from "./threads.ts";

const comment = (more: Partial<ForgeComment>) => ({ line: null, ...more }) as ForgeComment;

test("a reply is under the comment that it answers, and by itself if that is unknown", () => {
  const comments = [{ comment: 1 }, { comment: 2 }, { comment: 3, reply_to: 1 }, { comment: 4, reply_to: 9 }];

  const threads = threadsOf(comments.map(comment));

  expect(threads.map((thread) => [thread.comment, ...thread.replies].map((each) => each.comment))).toEqual([
    [1, 3],
    [2],
    [4],
  ]);
});

test("a place has its line as it is now, or says that the line has changed", () => {
  const place = { path: "cart.js", line: 3, side: "new" } as const;

  expect(describePlace(comment({ place, line: 5 }))).toBe("cart.js:5");
  expect(describePlace(comment({ place }))).toBe("cart.js:3, since changed");
  expect(describePlace(comment({ place: { ...place, line: undefined } }))).toBe("cart.js");
  expect(describePlace(comment({}))).toBeUndefined();
});
