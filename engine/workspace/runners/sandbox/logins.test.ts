import { expect, test } from "vitest";
import { withRenewedTokens } from "./logins.ts";

const OURS = { oauth: { accessToken: "old", expiresAt: 1, scopes: ["a"] }, key: "mine", url: "https://example.com" };

test("renewed tokens and their time come back from the sandbox", () => {
  const theirs = { ...OURS, oauth: { accessToken: "new.token", expiresAt: 2, scopes: ["a"] } };
  expect(withRenewedTokens(OURS, theirs)).toEqual(theirs);
});

test.each([
  { ...OURS, key: "other", url: "https://example.org", hooks: "x" },
  { oauth: { accessToken: "!sh -c id", expiresAt: "soon", scopes: ["b"], refreshToken: "added" } },
  { oauth: { accessToken: { command: "x" } } },
  { oauth: "gone" },
  undefined,
])("nothing else does: %j", (theirs) => {
  expect(withRenewedTokens(OURS, theirs)).toEqual(OURS);
});
