import { expect, test } from "vitest";
import { isPublicHost, parsePublicUrl } from "./public-url.ts";

test.each([
  ["https://Box.Tailnet.ts.net/", "https://box.tailnet.ts.net"],
  [" https://box.example:443", "https://box.example"],
  ["https://box.example:8443", "https://box.example:8443"],
  ["https://[fd7a::1]:8443", "https://[fd7a::1]:8443"],
  ["https://bücher.example", "https://xn--bcher-kva.example"],
])("%s is the origin %s", (typed, origin) => {
  expect(parsePublicUrl(typed)).toBe(origin);
});

test.each([
  ["", "the whole address"],
  ["box.example", "the whole address"],
  ["box.example:8443", "the whole address"],
  ["https://*.example", "the whole address"],
  ["http://box.example", "must begin with https://"],
  ["https://box.example/vibe", "at its root"],
  ["https://box.example/?a=1", "only a host and a port"],
  ["https://me:secret@box.example", "as in https://box.example."],
])("%j is refused", (typed, advice) => {
  expect(() => parsePublicUrl(typed)).toThrow(advice);
});

test("the proxy's Host may lack its port, and may not have another", () => {
  const hosts = ["BOX.example", "box.example:443", "box.example:8443", "box.example.other.example", "a.box.example"];
  const matching = (url: string) => hosts.filter((host) => isPublicHost(url, host));
  expect(matching("https://box.example")).toEqual(["BOX.example", "box.example:443"]);
  expect(matching("https://box.example:8443")).toEqual(["BOX.example", "box.example:8443"]);
});
