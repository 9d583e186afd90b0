import type { Page } from "@playwright/test";
import { test } from "vitest";
import { WHY_NO_CHROMIUM } from "../server/chromium.ts";
import { scanImage } from "../server/scan.ts";
import { serveBehindProxy, WHY_NO_PROXY } from "../server/tls-proxy.ts";
import { PHONE, picture, visit } from "../server/visit.ts";
import { whyNoDesktop } from "../support/desktop.ts";
import { SITE } from "../support/services.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { violationsIn } from "../window/auditor.ts";
import { button, expect, field, openWindow, setTheme } from "../window/window.ts";

const BEHIND_TLS = { ...PHONE, ignoreHTTPSErrors: true };

async function pairAs(page: Page, name: string): Promise<void> {
  await field(page, "Device name").fill(name);
  await page.getByRole("checkbox", { name: "Remember this device" }).tap();
  await button(page, "Pair").tap();
}

suite("a phone behind a TLS proxy", WHY_NO_CHROMIUM ?? WHY_NO_PROXY, () => {
  test("pairs, follows a run live, tries it, outlasts a restart, merges, and is revoked", async () => {
    const turn = [{ say: "Thinking it over." }, { wait: "seen" }, { write: "a.txt", text: "a" }];
    const world = createWorld({ ...SITE, script: { turns: [turn] } });
    const proxy = await serveBehindProxy(world);
    const page = await visit(world, proxy.server.link, BEHIND_TLS);
    await expect(field(page, "Pairing code")).toHaveValue(proxy.server.code);
    expect(await violationsIn(page)).toEqual([]);
    await picture(page, "phone-pairing");
    await pairAs(page, "Ana's phone");

    await field(page, "Task").fill("Write a file");
    await button(page, "Start").tap();
    await expect(page.getByRole("main")).toContainText("Thinking it over.");
    world.agent.signal("seen");
    await expect(button(page, "Merge")).toBeVisible();
    expect(await page.context().cookies()).toMatchObject([{ secure: true, httpOnly: true }]);

    await page.getByRole("tab", { name: "Preview" }).tap();
    await button(page, "Start the dev server").tap();
    await expect(page.getByText("The preview can't be shown on this device")).toBeVisible();
    await world.log().event("dev_probed", { answers: true });
    await picture(page, "phone-preview");
    await page.getByRole("tab", { name: "Shell" }).tap();
    await button(page, "Open a shell").tap();
    await expect(page.locator(".xterm-helper-textarea:focus")).toBeAttached();
    await page.keyboard.type("echo from-$VIBE_RUN\n");
    await expect(page.getByRole("main")).toContainText("from-1a");
    await picture(page, "phone-shell");

    await proxy.server.command.stop();
    await expect(page.getByRole("alert")).toContainText("Disconnected");
    await proxy.serveAgain();
    await expect(page.getByRole("alert")).toHaveCount(0);
    await page.reload();
    await button(page, "Merge").tap();
    await world.log().status("done");
    expect(world.project.read("a.txt")).toBe("a");

    await page.getByRole("button", { name: /^Runs/ }).tap();
    await page.getByRole("link", { name: "Settings" }).tap();
    await page.getByRole("tab", { name: "Devices" }).tap();
    await expect(page.getByRole("list", { name: "Paired devices" })).toContainText("Ana's phoneThis deviceRemembered");
    await picture(page, "phone-devices");
    await button(page, "Revoke Ana's phone").tap();
    await button(page, "Revoke").tap();
    await expect(page.getByRole("heading", { name: "Pair this device again" })).toBeVisible();
    await picture(page, "phone-revoked");
    await page.reload();
    await expect(page.getByRole("heading", { name: "Pair this device again" })).toBeVisible();
  });

  test("is told of the proxy's limit on bodies, and follows the address to another project", async () => {
    const world = createWorld();
    const proxy = await serveBehindProxy(world, { keepsHost: false });
    const page = await visit(world, proxy.url, BEHIND_TLS);
    await field(page, "Pairing code").fill(proxy.server.code);
    await pairAs(page, "Tablet");
    await field(page, "Task").fill("語".repeat(400_000));
    await button(page, "Start").tap();
    await expect(page.getByText("The proxy in front of Vibe refused this as too large").first()).toBeVisible();

    const other = world.folder("other");
    other.git("init", "--quiet");
    other.commit({ "README.md": "# Other\n" });
    await proxy.server.command.stop();
    await proxy.serveAgain("-C", other.path);
    await page.reload();
    await expect(page).toHaveTitle("other – Vibe");
  });
});

suite("the desktop app and a phone", whyNoDesktop() ?? WHY_NO_CHROMIUM ?? WHY_NO_PROXY, () => {
  test("Settings shows a QR code that pairs the phone, then lists and revokes it", async () => {
    const world = createWorld();
    const desktop = await openWindow(world);
    const window = desktop.page;
    await window.getByRole("link", { name: "Settings" }).click();
    await window.getByRole("tab", { name: "Devices" }).click();
    await expect(window.getByRole("tabpanel")).toContainText("vibe serve --public-url URL");
    await picture(window, "devices-none");

    await serveBehindProxy(world);
    await button(window, "Show a QR code").click();
    const link = await scanImage(window.getByRole("img", { name: "QR code" }));
    await setTheme(desktop, "dark");
    await picture(window, "devices-code");
    await setTheme(desktop, "light");
    const phone = await visit(world, link!, BEHIND_TLS);
    await pairAs(phone, "<b>Ana's</b> phone");
    await expect(field(phone, "Task")).toBeVisible();

    await expect(window.getByRole("list", { name: "Paired devices" })).toContainText("<b>Ana's</b> phone");
    expect(await violationsIn(window)).toEqual([]);
    await picture(window, "devices-list");
    await window.getByRole("button", { name: /^Revoke / }).click();
    await button(window, "Revoke").click();
    await expect(phone.getByRole("heading", { name: "Pair this device again" })).toBeVisible();
    await expect(window.getByRole("list", { name: "Paired devices" })).toHaveCount(0);
  });
});
