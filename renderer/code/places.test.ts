import type { Root } from "mdast";
import { visit } from "unist-util-visit";
import { expect, test } from "vitest";
import { linkPlaces, placeIn } from "./places.ts";

function linksIn(type: "text" | "inlineCode", value: string): string[] {
  const tree: Root = { type: "root", children: [{ type: "paragraph", children: [{ type, value }] }] };
  const links: string[] = [];
  linkPlaces()(tree);
  visit(tree, "link", ({ url }) => void links.push(url));
  return links;
}

test("a place is found in prose, and a time or an address is not", () => {
  const prose = "See src/tax.ts:12, (app/[id]/page.tsx:3-9) and é.py:4. At 10:30, 1.5:1 or http://example.com:80.";
  expect(linksIn("text", prose)).toEqual(["src/tax.ts:12", "app/[id]/page.tsx:3-9", "é.py:4"]);
});

test("in code, the whole must be the place", () => {
  const spans = ["Makefile:3", "src/a.ts:3:14", "a ? b:1", "localhost:3000", "12:30"];
  expect(spans.flatMap((span) => linksIn("inlineCode", span))).toEqual(["Makefile:3", "src/a.ts:3:14"]);
});

test.for([
  ["src/a.ts:3-9", { path: "src/a.ts", line: 3 }],
  ["/whole/a%20b.ts#L7", { path: "/whole/a b.ts", line: 7 }],
  ["file:///whole/a.ts", { path: "/whole/a.ts", line: undefined }],
  ["javascript:alert(1)", undefined],
  ["#heading", undefined],
] as const)("%s names %j", ([address, place]) => {
  expect(placeIn(address)).toEqual(place);
});
