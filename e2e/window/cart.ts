// A small shop on a real Gitea, for the tests of pull requests.
import type { Page } from "@playwright/test";
import type { MakeForge } from "../support/forges/index.ts";
import type { Step } from "../support/scripted-agent.ts";
import { createWorld } from "../support/world.ts";
import { auditor } from "./auditor.ts";
import { button, expect, openWindow } from "./window.ts";

const CART = `export function total(items) {
  const sum = items.reduce((all, item) => all + item.price, 0);
  return sum;
}
`;

export const WITH_DELIVERY = `const DELIVERY = 4.9;

${CART.replace("return sum;", "return sum + DELIVERY;")}`;

export const writeCart = (text: string): Step => ({ write: "src/cart.js", text });

export const FIRST_TURN: Step[] = [writeCart(WITH_DELIVERY), { say: "The total now has delivery in it." }];

export async function openCart(makeForge: MakeForge, turns: Step[][]) {
  const world = createWorld({
    files: { "src/cart.js": CART },
    config: { checks: ["node --check src/cart.js"] },
    script: { turns },
  });
  world.project.commit({ "package.json": { type: "module" } }, "Use modules");
  const forge = await makeForge(world);
  const desktop = await openWindow(world);
  const tip = async (): Promise<string> => (await forge.pullRequests()).at(-1)!.commit;

  /** Has the forge asked, once it has caught up. */
  async function askNow(): Promise<void> {
    await forge.settled();
    const ask = button(desktop.page, "Ask the forge now");
    await ask.click();
    await expect(desktop.page.locator('[data-action="sync"][aria-busy="true"]')).toHaveCount(0);
  }

  /** Starts 1a elsewhere, and leaves it following its pull request, which is #1. */
  async function follow(): Promise<void> {
    await world.user.run({ prompt: "Show delivery in the cart", land: "pull_request" });
    await desktop.page.locator('nav a[href="#/runs/1a"]').click();
    await button(desktop.page, "Open pull request").click();
    await button(desktop.page, "Push and open").click();
    await askNow();
  }
  return { world, forge, desktop, page: desktop.page, tip, askNow, follow, ...auditor(desktop) };
}

export function showTab(page: Page, name: string): Promise<void> {
  return page.getByRole("tab", { name }).click();
}
