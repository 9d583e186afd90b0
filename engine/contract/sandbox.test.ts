import { expect, test } from "vitest";
import { Address, addressesIn, isAllowedBy } from "./sandbox.ts";

test.each([
  ["example.com", "example.com:8443", true],
  ["example.com", "www.example.com:443", false],
  ["example.com", "example.com.example.org:443", false],
  ["*.example.com", "a.b.example.com:443", true],
  ["*.example.com", "example.com:443", false],
  ["*.example.com", "notexample.com:443", false],
  ["*.0.1", "127.0.0.1:80", false],
  ["127.0.0.1:5432", "127.0.0.1:5432", true],
  ["127.0.0.1:5432", "127.0.0.1:543", false],
  ["example.com:80", "example.com", false],
  ["[::1]:80", "[::1]:80", true],
  ["no address", "no address", false],
])("the entry %s allows %s: %s", (entry, address, isAllowed) => {
  expect(isAllowedBy([entry], address)).toBe(isAllowed);
});

test.each(["*", "*.com", "https://example.com", "example.com/path", "a b", "-x", "$(id).example.com"])(
  "%s is no address",
  (text) => expect(Address.safeParse(text).success).toBe(false),
);

test("a URL allows its own port alone", () => {
  expect(addressesIn("https://me:word@Proxy.example.com/v1,http://127.0.0.1:8080|direct")).toEqual([
    "proxy.example.com:443",
    "127.0.0.1:8080",
  ]);
});
