import { expect as baseExpect, type Locator, type Page } from "@playwright/test";
import { onTestFinished } from "vitest";
import { launchDesktop, type DesktopApp, type DesktopOptions } from "../support/desktop.ts";
import type { World } from "../support/world.ts";

/** The limit only ends a test that hangs. */
export const expect = baseExpect.configure({ timeout: 30_000 });

/** Opens the world's project. The test fails if the page throws, or breaks its content security policy. */
export async function openWindow(world: World, options: DesktopOptions = { project: world.project.path }) {
  const desktop = await launchDesktop(world, options);
  const errors: string[] = [];
  desktop.page.on("pageerror", (error) => errors.push(error.message));
  desktop.page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  onTestFinished(() => expect(errors).toEqual([]));
  await expect(desktop.page.getByRole("main")).toBeVisible();
  return desktop;
}

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole("button", { name, exact: true });
}

export function region(page: Page, name: string): Locator {
  return page.getByRole("region", { name, exact: true });
}

export function field(page: Page, name: string): Locator {
  return page.getByRole("textbox", { name, exact: true });
}

export async function showRun(page: Page, id: string): Promise<void> {
  await page.locator(`nav a[href="#/runs/${id}"]`).click();
}

export async function startTask(page: Page, prompt: string): Promise<void> {
  await page.getByRole("link", { name: "New task" }).click();
  await field(page, "Task").fill(prompt);
  await button(page, "Start").click();
}

export async function choose(within: Page | Locator, label: string, option: string): Promise<void> {
  const choice = within.getByRole("combobox", { name: label, exact: true });
  await choice.click();
  await choice.page().getByRole("option", { name: option }).click();
}

export async function resize({ app, page }: DesktopApp, width: number, height: number): Promise<void> {
  const window = await app.browserWindow(page);
  await window.evaluate(
    (native, size) => {
      native.setMinimumSize(0, 0);
      native.setContentSize(...size);
    },
    [width, height],
  );
  await page.waitForFunction((wanted) => innerWidth === wanted, width);
}

export async function setTheme({ app, page }: DesktopApp, theme: "light" | "dark"): Promise<void> {
  await app.evaluate(({ nativeTheme }, source) => void (nativeTheme.themeSource = source), theme);
  await page.waitForFunction((wanted) => matchMedia(`(prefers-color-scheme: ${wanted})`).matches, theme);
}
