import { expect, test } from "vitest";
import { proposalIn } from "./commit-message.ts";

test.for([
  ["Done.\n\n```commit\nAdd a form\n\nWhy.\n```", "Add a form\n\nWhy."],
  ["```commit\r\nAdd a form\r\n\r\nWhy.\r\n```\r\n", "Add a form\n\nWhy."],
  ["```commit\nOld\n```\nOr rather:\n```commit\nNew\n```", "New"],
  ["````commit\nQuote\n\n```\ncode\n```\n````", "Quote\n\n```\ncode\n```"],
  ["**Suggested commit message:**\n\n```text\nAdd a form\n```", "Add a form"],
  ["Done.\nCommit message: `fix: a typo`", "fix: a typo"],
  ["```commit\nFix \x1b[31mit\x1b[0m\n\nVibe-Run: 123\n```", "Fix it"],
  ["I changed the commit message hook.\n```sh\nnpm test\n```", undefined],
  ["```commit\n\n```", undefined],
  [`\`\`\`commit\n${"long ".repeat(1000)}\n\`\`\``, undefined],
] as const)("proposal %#", ([reply, message]) => {
  expect(proposalIn(reply)).toBe(message);
});
