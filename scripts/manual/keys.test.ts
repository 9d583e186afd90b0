import { expect, test } from "vitest";
import { KEYS as TERMINAL_KEYS } from "../../cli/tui/views/help.ts";
import { MENU_KEYS } from "../../engine/contract/desktop.ts";
import { PAGE_KEYS } from "../../renderer/state/page-keys.ts";
import { code, expectGenerated, table } from "./generated.ts";

const WINDOW_KEYS = { ...MENU_KEYS, ...PAGE_KEYS };

const MEANINGS: Record<keyof typeof WINDOW_KEYS, string> = {
  palette: "Open the command palette, which also finds runs",
  new_task: "Start a new task",
  next_needs_me: "Go to the next run that needs you",
  previous_run: "Go to the previous run",
  next_run: "Go to the next run",
  search: "Search the runs",
  approve: "Allow once, approve or merge. In a form or a follow-up, submit it",
  reject: "Deny, or request changes",
  always_allow: "Always allow this command",
  send_now: "Send the follow-up without waiting for the turn to end",
  stop: "Stop the agent's turn",
  cancel: "Cancel the run. Its work is kept",
  jump_to_file: "Jump to a changed file, while the diff is shown",
  shell: "Show or hide the shell",
  settings: "Open Settings",
};

test("the reference has every key of the window and of the terminal UI", async () => {
  expect(Object.keys(MEANINGS).toSorted()).toEqual(Object.keys(WINDOW_KEYS).toSorted());
  const inWindow = Object.entries(MEANINGS).map(([id, meaning]) => {
    const keys = WINDOW_KEYS[id as keyof typeof WINDOW_KEYS].replace("Arrow", "").replace("Control", "Ctrl");
    return [code(keys.replace("CmdOrCtrl", "Ctrl")), code(keys.replace("CmdOrCtrl", "Cmd")), meaning];
  });
  const inTerminal = Object.entries(TERMINAL_KEYS).flatMap(([group, keys]) =>
    Object.entries(keys).map(([key, meaning], row) => [
      row ? "" : group,
      key.split("  ").map(code).join(", "),
      meaning,
    ]),
  );
  await expectGenerated("keys.md", {
    window: table(["Keys", "On macOS", "Action"], inWindow),
    "terminal UI": table(["", "Keys", "Action"], inTerminal),
  });
});
