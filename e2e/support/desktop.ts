import { _electron, expect, type ElectronApplication, type Page } from "@playwright/test";
import { execaSync } from "execa";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { onTestFinished } from "vitest";
import { startDisplay, whyNoDisplay, type Display } from "./display.ts";
import { PACKAGE_ROOT } from "./paths.ts";

export { PACKAGE_ROOT };
export const IS_ROOT = process.getuid?.() === 0;
/** Chromium refuses to run as root with its sandbox on. */
export const SANDBOX_FLAGS = IS_ROOT ? ["--no-sandbox"] : [];

/** Loading the package downloads the binary on first use. This is empty if that fails. */
export const ELECTRON = execaSync(process.execPath, ["--print", "require('electron')"], {
  cwd: PACKAGE_ROOT,
  reject: false,
})
  .stdout.split("\n")
  .at(-1)!;

let obstacle: string | null | undefined;

/** Why the desktop app can't run on this machine, or null if it can. */
export function whyNoDesktop(): string | null {
  if (obstacle === undefined) obstacle = findObstacle();
  return obstacle;
}

function findObstacle(): string | null {
  if (!existsSync(ELECTRON)) return "Electron's binary is missing and could not be downloaded";
  const { failed, stderr } = execaSync(ELECTRON, [...SANDBOX_FLAGS, "--version"], {
    env: { DBUS_SESSION_BUS_ADDRESS: "disabled:", DBUS_SYSTEM_BUS_ADDRESS: "disabled:" },
    extendEnv: false,
    reject: false,
  });
  return failed ? `Electron can't start: ${stderr.split("\n")[0]}` : whyNoDisplay();
}

export interface DesktopOptions {
  /** The folder to open. Without one, the app shows the welcome window or the windows that it last had. */
  project?: string;
  /** Added to the world's environment. */
  env?: Record<string, string>;
  /** Without one, the app gets a display of its own. */
  display?: Display;
}

export interface DesktopApp {
  app: ElectronApplication;
  /** The first window's page. */
  page: Page;
  /** Waits for a project's window, or for the welcome window if `root` is null. */
  windowOf: (root: string | null) => Promise<Page>;
  /** Ends the app with a signal, and waits until it has gone. The end of the test does this too. */
  stop: (signal?: NodeJS.Signals) => Promise<void>;
}

/** A display that lasts until the end of the test. */
export async function displayForTest(): Promise<Display> {
  const display = await startDisplay();
  onTestFinished(() => display.close());
  return display;
}

/** Starts the built app in a world. Call it inside a test. */
export async function launchDesktop(
  world: { env: Record<string, string> },
  { project, env, display }: DesktopOptions = {},
): Promise<DesktopApp> {
  const app = await _electron.launch({
    executablePath: ELECTRON,
    args: [PACKAGE_ROOT, ...(project ? [project] : [])],
    env: { ...world.env, ...(display ?? (await displayForTest())).env, ...env },
    chromiumSandbox: !IS_ROOT,
    // Playwright would otherwise force the light theme.
    colorScheme: null,
  });
  const child = app.process();
  const exited = once(child, "exit");

  async function stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    child.kill(signal);
    await exited;
  }
  onTestFinished(() => stop());

  async function windowOf(root: string | null): Promise<Page> {
    let found: Page | undefined;
    await expect(async () => {
      const pages = app.windows();
      const states = await Promise.all(pages.map((page) => askShell(page, "state")));
      found = pages[states.findIndex(({ value }) => value.root === root)];
      expect(found, `a window for ${root}`).toBeDefined();
    }).toPass({ timeout: 20_000, intervals: [100] });
    return found!;
  }

  const page = await app.firstWindow();
  await page.waitForURL("vibe://app/**");
  return { app, page, windowOf, stop };
}

// oxlint-disable-next-line typescript/no-explicit-any
type Reply = { value?: any; error?: { code: string; message: string } };

/** Calls the preload script's bridge from inside a page, as the renderer does. */
export function askBridge(page: Page, method: string, ...values: unknown[]): Promise<Reply> {
  return page.evaluate(`window.vibe.${method}(...${JSON.stringify(values)})`);
}

export function askShell(page: Page, name: string, input: unknown = {}): Promise<Reply> {
  return askBridge(page, "shell", name, input);
}
