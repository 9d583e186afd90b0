import { expect, test } from "vitest";
import type { ForgeSite } from "../contract/forge.ts";
import { addressOf, GITHUB, parseRemote, repositoryAt, siblingAddress, topicAt } from "./address.ts";

const GITEA: ForgeSite = { kind: "gitea", url: "https://example.com:3000/git/" };
const SITES = [GITEA, GITHUB];

function locate(address: string): string | undefined {
  const url = parseRemote(address);
  const found = url && repositoryAt(SITES, url);
  return found && `${found.site.kind} ${found.repository}`;
}

test.each([
  ["https://github.com/shop/app", "github shop/app"],
  ["https://me:secret@GitHub.com/shop/app.js.git/", "github shop/app.js"],
  ["git@github.com:shop/app.git", "github shop/app"],
  ["ssh://git@ssh.github.com:443/shop/.github.git", "github shop/.github"],
  ["https://example.com:3000/git/shop/app.git", "gitea shop/app"],
  ["ssh://git@example.com:2222/shop/app.git", "gitea shop/app"],
  ["https://example.com/git/shop/app.git", undefined],
  ["https://example.com:3000/shop/app.git", undefined],
  ["https://github.com.example.org/shop/app", undefined],
  ["https://github.com@example.org/shop/app", undefined],
  ["git@github.com:shop/group/app.git", undefined],
  ["/srv/github.com/shop/app.git", undefined],
  ["C:/shop/app", undefined],
])("the remote %s is %s", (address, expected) => {
  expect(locate(address)).toBe(expected);
});

test.each([
  ["https://github.com/shop/app/pull/12/files#diff-1", "https://github.com/shop/app/pull/12"],
  ["https://www.github.com/shop/app/issues/3?x=1", "https://github.com/shop/app/issues/3"],
  ["https://example.com:3000/git/shop/app/pulls/4", "https://example.com:3000/git/shop/app/pulls/4"],
  ["https://example.org/shop/app/issues/3", undefined],
  ["https://github.com/shop/app/issues", undefined],
  ["12", undefined],
])("%s names %s", (address, expected) => {
  const topic = topicAt(SITES, address);

  expect(topic && addressOf(topic)).toBe(expected);
});

test.each([
  ["git@work:shop/app.git", "git@work:ann/app-1.git"],
  ["https://me:secret@example.com:3000/git/shop/app/", "https://example.com:3000/git/ann/app-1.git"],
])("a fork of %s is at %s", (address, expected) => {
  expect(siblingAddress(address, "ann/app-1")).toBe(expected);
});
