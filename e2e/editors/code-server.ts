import type { Page } from "@playwright/test";
import { execa } from "execa";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { openBrowser, WHY_NO_CHROMIUM } from "../server/chromium.ts";
import { PACKAGE_ROOT } from "../support/paths.ts";
import { until } from "../support/until.ts";
import type { World } from "../support/world.ts";

const PREFIX = process.env.VIBE_TEST_CODE_SERVER ?? "";
/** Started directly, because the package's launcher script splits arguments and passes no signal on. */
const CODE_SERVER = join(PREFIX, "share", "code-server", "out", "node", "entry.js");
const VSIX = join(PACKAGE_ROOT, "editors", "vscode", "vibe.vsix");

export const WHY_NO_VSCODE = existsSync(CODE_SERVER)
  ? WHY_NO_CHROMIUM
  : "VIBE_TEST_CODE_SERVER names no conda prefix with code-server in it";

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "remote.autoForwardPorts": false,
  "telemetry.telemetryLevel": "off",
};

export async function packageExtension(): Promise<void> {
  await execa("npm", ["run", "package:vscode"], { cwd: PACKAGE_ROOT });
}

/** A real VS Code on the world's project, with the packaged extension and no marketplace. */
export async function openVsCode(world: World): Promise<Page> {
  const folder = world.folder("vscode");
  folder.write({ "User/settings.json": SETTINGS });
  const run = (...args: string[]) =>
    world.spawn(join(PREFIX, "bin", "node"), [CODE_SERVER, "--user-data-dir", folder.path, ...args], {
      env: { EXTENSIONS_GALLERY: "{}" },
    });
  await run("--install-extension", VSIX).printed("successfully installed");

  const offline = ["--disable-telemetry", "--disable-update-check", "--disable-proxy", "--disable-workspace-trust"];
  const server = run("--auth", "none", "--bind-addr", "127.0.0.1:0", ...offline);
  const url = await until(
    () => /listening on (http\S+)/.exec(server.stdout)?.[1],
    () => `code-server's address in:\n${server.stdout}${server.stderr}`,
  );
  const page = await openBrowser(world);
  await page.goto(`${url}?folder=${encodeURIComponent(world.project.path)}`);
  await page.getByRole("tab", { name: /^Vibe/ }).click();
  return page;
}
