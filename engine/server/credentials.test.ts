import { expect, test } from "vitest";
import { Credentials } from "./credentials.ts";

test("a link that is pasted as the code pairs, once", () => {
  const credentials = new Credentials();
  const link = ` http://127.0.0.1:7428/?project=p#pair=${credentials.issueCode("p").code}\n`;
  expect(credentials.redeemCode(link)).toBe("p");
  expect(() => credentials.redeemCode(link)).toThrow("wrong, used or expired");
});
