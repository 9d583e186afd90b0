import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import Markdown from "react-markdown";
import { expect, test } from "vitest";
import { keepNames } from "./keep-names.ts";

test("underscores in a name stay, and any others are emphasis", () => {
  const text = "See src/__init__.py, __main__.py and tests/__mocks__/a. It is __bold__. So is **this**.";
  expect(renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [keepNames] }, text))).toBe(
    "<p>See src/__init__.py, __main__.py and tests/__mocks__/a. It is <strong>bold</strong>. So is <strong>this</strong>.</p>",
  );
});
