import { join } from "node:path";
import { expect, test } from "vitest";
import { ownCli } from "./own-cli.ts";

test("another program's AppImage is not taken for Vibe's", () => {
  const env = { APPIMAGE: "/apps/Editor.AppImage", APPDIR: "/tmp/.mount_editor" };
  expect(ownCli("/vibe/dist", { execPath: "/usr/bin/node", env, versions: { node: "20" } })).toEqual({
    command: "/usr/bin/node",
    args: [join("/vibe/dist", "vibe.js")],
    env: {},
  });
});
