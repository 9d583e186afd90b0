import { expect, test } from "vitest";
import { OPERATION_NAMES, routeOf } from "./http.ts";

test("an operation's route comes from its name, and from whether it needs a run", () => {
  expect(routeOf("discard")).toEqual({ method: "POST", path: "/runs/:run/discard", status: 200 });
  expect(routeOf("configure")).toEqual({ method: "POST", path: "/configure", status: 200 });
  expect(routeOf("fileDiff")).toEqual({ method: "GET", path: "/file-diff", status: 200 });
});

test("no operation shares a route with another, or with the transport", () => {
  const routes = OPERATION_NAMES.map(routeOf).map(({ method, path }) => `${method} ${path}`);
  routes.push("GET /stream", "GET /runs/:run/stream", "POST /pairing-codes");
  expect(routes).toEqual([...new Set(routes)]);
});
