import { expect, test } from "vitest";
import { kindsNamedBy, topicName } from "./topics.ts";

test.each([
  ["12", ["issue", "pull_request"]],
  ["#12", ["issue", "pull_request"]],
  ["https://example.com/shop/web/issues/12#issuecomment-3", ["issue"]],
  ["https://example.com/shop/web/pull/12/files", ["pull_request"]],
  ["http://example.com/git/shop/web/pulls/12", ["pull_request"]],
])("%s names number 12", (typed, kinds) => {
  expect(kindsNamedBy(typed)).toEqual(kinds);
  expect(topicName("issue", typed)).toBe("Issue #12");
});

test.each(["", "0", "12 cups", "https://example.com/shop/web", "file:///issues/12"])("%j names nothing", (typed) => {
  expect(kindsNamedBy(typed)).toEqual([]);
});
