// The window's components, drawn to HTML with no browser.
import { QueryClientProvider } from "@tanstack/react-query";
import { createElement, type ReactElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { queryClient } from "../../renderer/connection/queries.ts";

export function htmlOf(...elements: ReactElement[]): string {
  return renderToStaticMarkup(createElement(QueryClientProvider, { client: queryClient }, ...elements));
}

const ENTITIES = { "&#x27;": "'", "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">" };

export function textOf(html: string): string {
  return html.replace(/<[^>]*>/g, "").replace(/&#?\w+;/g, (entity) => ENTITIES[entity]);
}
