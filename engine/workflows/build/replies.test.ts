import { expect, test } from "vitest";
import { repliesIn } from "./replies.ts";

const textsIn = (words: string) =>
  repliesIn(words, [1, 2]).map((event) => event.type === "reply_drafted" && `${event.comment}: ${event.text}`);

test.each([
  ["one for each comment", "```reply 1\nDone.\n```\nAnd:\n```reply #2\r\nNo.\r\n```", ["1: Done.", "2: No."]],
  ["code inside a reply", "```reply 1\nNow:\n```js\nx()\n```\nOK?\n```", ["1: Now:\n```js\nx()\n```\nOK?"]],
  ["the last of two", "```reply 1\nA\n```\n```reply 1\nB\n```", ["1: B"]],
  ["none to a comment that it never had", "```reply 3\nDone.\n```", []],
  ["none that is empty or unfinished", "```reply 1\n\n```\n```reply 2\nHalf", []],
])("finds %s", (_rule, words, expected) => {
  expect(textsIn(words)).toEqual(expected);
});
