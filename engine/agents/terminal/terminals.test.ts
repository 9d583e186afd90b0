import { expect, test } from "vitest";
import { system } from "../../system/os/index.ts";
import { linux } from "../../system/os/linux/index.ts";
import { macos } from "../../system/os/macos/index.ts";
import { windows } from "../../system/os/windows/index.ts";
import { findTerminal, terminalsFor } from "./terminals.ts";

test("macOS opens a script in iTerm2 if it is installed, and otherwise in Terminal", () => {
  const [iterm, terminal] = terminalsFor(macos.terminals, { HOME: "/Users/me" }, undefined);
  expect(iterm.bundles).toEqual(["/Applications/iTerm.app", "/Users/me/Applications/iTerm.app"]);
  expect(terminal.bundles).toBeUndefined();
  expect([iterm, terminal].map((app) => [app.command, ...macos.terminals.opening(app, "/a b", ["vibe"]).args])).toEqual(
    [
      ["open", "-a", "iTerm", "/a b/launch.command"],
      ["open", "-a", "Terminal", "/a b/launch.command"],
    ],
  );
});

test.for([
  ["Apple_Terminal", "Terminal"],
  ["ghostty", "Ghostty"],
  ["vscode", "iTerm2"],
])("on macOS, from within %s, %s comes first", ([TERM_PROGRAM, first]) => {
  expect(terminalsFor(macos.terminals, { TERM_PROGRAM }, undefined)[0].name).toBe(first);
});

test("Windows runs a PowerShell script in Windows Terminal, or else in a console of its own", () => {
  const [windowsTerminal, plain] = terminalsFor(windows.terminals, {}, undefined);
  const words = ["C:\\Users\\O'Neil’s\\vibe.cmd", "launcher", "$(calc)"];
  const powershell = ["powershell.exe", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File"];
  expect(windows.terminals.opening(windowsTerminal, "C:\\a;b", words)).toEqual({
    file: "C:\\a;b\\launch.ps1",
    script: "\ufeff& 'C:\\Users\\O''Neil’’s\\vibe.cmd' 'launcher' '$(calc)'\r\n",
    args: ["new-tab", ...powershell, "C:\\a\\;b\\launch.ps1"],
  });
  expect(windows.terminals.opening(plain, "C:\\a;b", words).args).toEqual([...powershell, "C:\\a;b\\launch.ps1"]);
});

test.for([
  ["linux", "kitty", ["kitty", "/bin/sh"]],
  ["linux", "/opt/gnome-terminal", ["/opt/gnome-terminal", "--", "/bin/sh"]],
  ["linux", "st -f 'Mono 12'", ["st", "-f", "Mono 12", "-e", "/bin/sh"]],
  ["linux", "tmux new-window --", ["tmux", "new-window", "--", "/bin/sh"]],
  ["macos", "terminal", ["open", "-a", "Terminal"]],
  ["macos", "Ghostty", ["open", "-n", "-a", "Ghostty", "--args", "-e", "/bin/sh"]],
] as const)("on %s, the setting %s beats $TERMINAL and is the only choice", ([platform, setting, words]) => {
  const terminals = terminalsFor({ linux, macos }[platform].terminals, { TERMINAL: "other" }, setting);
  expect(terminals.map(({ command, args }) => [command, ...args])).toEqual([words]);
});

test("with no terminal installed, the error lists what was tried", () => {
  const tried = terminalsFor(system.terminals, {}, undefined).map(({ name }) => name);
  expect(() => findTerminal({ PATH: "/nowhere", DISPLAY: ":0" }, undefined)).toThrow(`Tried ${tried.join(", ")}.`);
  expect(() => findTerminal({ PATH: "/nowhere" }, "mine")).toThrow(
    expect.objectContaining({ remedy: { action: "launch_here" } }),
  );
});
