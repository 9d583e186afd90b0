import { expect, test } from "vitest";
import { RUNS } from "../../e2e/conformance/logs.ts";
import { trayMenu, waitingIn } from "./tray-menu.ts";

const actions = { answer() {}, openRun() {}, openApp() {}, quit() {} };

function asking(details, id = "1a", requested_at = "2026-01-01T00:00:00Z") {
  const approvals = [{ id: "p1", kind: "permission", title: "A tool", requested_at, ...details }];
  return { root: "/shop", project: "shop", run: { ...RUNS.permission, id, title: "Add login", approvals } };
}

const menuFor = (...runs) => trayMenu(waitingIn(runs), actions);

test("a short command is shown whole, above its answers", () => {
  const [, item] = menuFor(asking({ command: "npm run build && npm test -- --coverage" }));
  expect(item.submenu.map(({ label }) => label)).toEqual([
    "npm run build &&&& npm test -- --coverage",
    "Allow once",
    "Deny",
    undefined,
    "Open run",
  ]);
});

test.each([
  ["a merge gate", { kind: "merge" }],
  ["a long command", { command: `echo ${"a".repeat(80)}` }],
  ["a command with a second line", { command: "ls\nrm -r src" }],
  ["a command with text that reads backwards", { command: "ls \u202ecrs r- mr" }],
  ["a command that was cut to fit its event", { command: "ls", command_file: "whole.txt" }],
  ["an edit", { patch: "@@ -1 +1 @@" }],
  ["a tool whose input is no command", { input: { url: "https://example.com" } }],
])("%s can't be answered in the menu, and opens its run", (_what, details) => {
  const [, item] = menuFor(asking(details));
  expect(item.submenu).toBeUndefined();
  expect(item.click).toBeTypeOf("function");
});

test("a long list is counted in full, and shows those that have waited longest", () => {
  const runs = Array.from({ length: 20 }, (_, index) => asking({}, `${index + 1}a`, `2026-01-${30 - index}T00:00:00Z`));
  const labels = menuFor(...runs).map(({ label }) => label);
  expect(labels.slice(0, 2)).toEqual(["20 approvals waiting", "shop 20a · Add login: Asks: A tool"]);
  expect(labels[16]).toBe("and 5 more");
});
