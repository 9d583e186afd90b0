import { expect, test } from "vitest";
import { ownCli } from "../../system/own-cli.ts";
import { batchScript } from "./stable-command.ts";

test("the Windows script quotes its paths, and keeps its variables to itself", () => {
  const cli = { command: "C:\\A & B\\Vibe.exe", args: ["C:\\100%\\vibe.js"], env: { ELECTRON_RUN_AS_NODE: "1" } };
  expect(batchScript(cli, "C:\\Zoë\\vibe").split("\r\n").slice(2)).toEqual([
    "setlocal DisableDelayedExpansion",
    "chcp 65001 >nul <nul",
    'if not defined VIBE_DATA_DIR set "VIBE_DATA_DIR=C:\\Zoë\\vibe"',
    'set "ELECTRON_RUN_AS_NODE=1"',
    '"C:\\A & B\\Vibe.exe" "C:\\100%%\\vibe.js" %*',
    "",
  ]);
});

test("another program's AppImage is not taken for Vibe's", () => {
  const env = { APPIMAGE: "/apps/Editor.AppImage", APPDIR: "/tmp/.mount_editor" };
  expect(ownCli("/vibe/dist", { execPath: "/usr/bin/node", env, versions: { node: "20" } })).toEqual({
    command: "/usr/bin/node",
    args: ["/vibe/dist/vibe.js"],
    env: {},
  });
});
