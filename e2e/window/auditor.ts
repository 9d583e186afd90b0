import type { Page } from "@playwright/test";
import axe from "axe-core";
import { join } from "node:path";
import type { DesktopApp } from "../support/desktop.ts";
import { expect, setTheme } from "./window.ts";

/** The themes differ only in their colours, so the other rules are tried in one. */
const COLOUR_RULES = { runOnly: ["color-contrast", "link-in-text-block"] };

/** Collects what is wrong with the screen in each theme. With VIBE_SCREENSHOTS=FOLDER, it also keeps a picture. */
export function auditor(desktop: DesktopApp) {
  const { page } = desktop;
  const problems: string[] = [];
  async function audit(screen: string): Promise<void> {
    await expect(page.locator('.loading, .button[aria-disabled="true"]')).toHaveCount(0);
    for (const theme of ["dark", "light"] as const) {
      await setTheme(desktop, theme);
      const folder = process.env.VIBE_SCREENSHOTS;
      if (folder) await page.screenshot({ path: join(folder, `${screen}-${theme}.png`) });
      for (const { id, impact, nodes } of await violationsIn(page, theme === "dark" ? {} : COLOUR_RULES)) {
        if (impact === "serious" || impact === "critical")
          problems.push(`${screen}, ${theme}: ${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
      }
    }
    const isTooWide = await page.evaluate(() => document.body.scrollWidth > innerWidth);
    if (isTooWide) problems.push(`${screen} is wider than the window`);
  }
  return { audit, problems };
}

/** Loading axe costs more than an audit, and so does describing what passes. */
export async function violationsIn(page: Page, options: axe.RunOptions = {}): Promise<axe.Result[]> {
  if (await page.evaluate("!window.axe")) await page.evaluate(axe.source);
  const asked = JSON.stringify({ ...options, resultTypes: ["violations"] });
  return page.evaluate(`axe.run(${asked}).then(({ violations }) => violations)`);
}
