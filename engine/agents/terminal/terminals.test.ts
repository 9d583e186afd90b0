import { expect, test } from "vitest";
import { findTerminal, planOpening, terminalsFor } from "./terminals.ts";

test("macOS opens a script in iTerm2 if it is installed, and otherwise in Terminal", () => {
  const [iterm, terminal] = terminalsFor("darwin", { HOME: "/Users/me" }, undefined);
  expect(iterm.bundles).toEqual(["/Applications/iTerm.app", "/Users/me/Applications/iTerm.app"]);
  expect(terminal.bundles).toBeUndefined();
  expect([iterm, terminal].map((app) => [app.command, ...planOpening("darwin", app, "/a b", ["vibe"]).args])).toEqual([
    ["open", "-a", "iTerm", "/a b/launch.command"],
    ["open", "-a", "Terminal", "/a b/launch.command"],
  ]);
});

test("Windows runs a PowerShell script in Windows Terminal, or else in a console of its own", () => {
  const [windowsTerminal, plain] = terminalsFor("win32", {}, undefined);
  const words = ["C:\\Users\\O'Neil’s\\vibe.cmd", "launcher", "$(calc)"];
  const powershell = ["powershell.exe", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File"];
  expect(planOpening("win32", windowsTerminal, "C:\\a;b", words)).toEqual({
    file: "C:\\a;b\\launch.ps1",
    script: "\ufeff& 'C:\\Users\\O''Neil’’s\\vibe.cmd' 'launcher' '$(calc)'\r\n",
    args: ["new-tab", ...powershell, "C:\\a\\;b\\launch.ps1"],
  });
  expect(planOpening("win32", plain, "C:\\a;b", words).args).toEqual([...powershell, "C:\\a;b\\launch.ps1"]);
});

test.for([
  ["linux", "kitty", ["kitty", "/bin/sh"]],
  ["linux", "/opt/gnome-terminal", ["/opt/gnome-terminal", "--", "/bin/sh"]],
  ["linux", "st -f 'Mono 12'", ["st", "-f", "Mono 12", "-e", "/bin/sh"]],
  ["linux", "tmux new-window --", ["tmux", "new-window", "--", "/bin/sh"]],
  ["darwin", "terminal", ["open", "-a", "Terminal"]],
] as const)("on %s, the setting %s beats $TERMINAL and is the only choice", ([platform, setting, words]) => {
  const terminals = terminalsFor(platform, { TERMINAL: "other" }, setting);
  expect(terminals.map(({ command, args }) => [command, ...args])).toEqual([words]);
});

test("with no terminal installed, the error lists what was tried", () => {
  const tried = terminalsFor(process.platform, {}, undefined).map(({ name }) => name);
  expect(() => findTerminal({ PATH: "/nowhere", DISPLAY: ":0" }, undefined)).toThrow(`Tried ${tried.join(", ")}.`);
  expect(() => findTerminal({ PATH: "/nowhere" }, "mine")).toThrow(
    expect.objectContaining({ remedy: { action: "launch_here" } }),
  );
});
