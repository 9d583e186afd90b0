import { test } from "vitest";
import { liveAnnouncements } from "../../engine/system/announcements.ts";
import { askShell, whyNoDesktop } from "../support/desktop.ts";
import { addProject, ALWAYS_WRITES } from "../support/other-project.ts";
import { WHY_NO_CHROMIUM } from "../server/chromium.ts";
import { serve } from "../server/serve.ts";
import { PHONE, picture, visit } from "../server/visit.ts";
import { proposes } from "../support/plans.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { auditor } from "./auditor.ts";
import { button, expect, field, openWindow, region, resize } from "./window.ts";

const QUESTION = {
  mode: "form",
  message: "Which provider sends the mail?",
  requestedSchema: { type: "object", properties: { provider: { type: "string", enum: ["Postmark", "SES"] } } },
};

suite("the inbox", whyNoDesktop(), () => {
  test("answers runs of a project that the app never opened, and doesn't serve that project", async () => {
    const world = createWorld({ script: ALWAYS_WRITES, config: { checks: ["true"] } });
    const mailer = world.addAgent("mailer", {
      turns: [
        [
          { run: "echo nodemailer", ask: true },
          { request: "elicitation/create", params: QUESTION },
        ],
      ],
    });
    const shop = addProject(world, "shop-api");
    await world.user.run({ prompt: "Add a health endpoint", gates: [] });
    await shop.user.run({ prompt: "Refund to a card" });
    await (await world.host(shop.folder.path)).call("create", { prompt: "Email the card", agent: "mailer" });
    await shop.log("2a").permission();
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await resize(desktop, 1280, 900);
    await page.getByRole("link", { name: "Inbox" }).click();
    const [refund, email] = [region(page, "Refund to a card"), region(page, "Email the card")];

    await expect(email).toContainText("echo nodemailer");
    await expect(region(page, "News of project")).toContainText("1a passed the checks and merged into main");
    await refund.getByRole("button", { name: "The change" }).click();
    await expect(refund).toContainText("1a.txt");
    await audit("inbox");
    await button(email, "Allow once").click();
    await email.getByRole("radio", { name: "SES" }).check();
    await button(email, "Answer").click();
    await expect(email).toContainText("No changes made");
    await button(refund, "Merge").click();
    await expect(refund).toBeHidden();
    await expect(region(page, "News of shop-api")).toContainText("1a merged into main");
    await button(email, "Tell the agent what to do").click();
    await field(page, "Message for 2a").fill("Use SES then");
    await button(email, "Send to the agent").click();
    await shop.log("2a").event("turn_finished", {}, 2);

    expect(shop.log("2a").all("approval_resolved").at(-1)).toMatchObject({
      by: "window",
      answers: { provider: "SES" },
    });
    expect(mailer.prompts[1]).toContain("Use SES then");
    const served = liveAnnouncements(world.data.path).flatMap(({ projects }) => projects.map(({ root }) => root));
    expect(served).toEqual([world.project.path]);
    const call = (root: string, name: string) => askShell(page, "inboxCall", { root, name, input: {} });
    expect((await call(shop.folder.path, "configuration")).error?.code).toBe("invalid_input");
    expect((await call(addProject(world, "unused").folder.path, "inbox")).error?.code).toBe("forbidden");
    await button(email, "Open 2a").click();
    await expect(
      (await desktop.windowOf(shop.folder.path)).getByRole("heading", { name: "Email the card" }),
    ).toBeVisible();
    expect(problems).toEqual([]);
  });
});

suite("the inbox on a phone", WHY_NO_CHROMIUM, () => {
  test("has the served project alone, and approves a plan that it shows", async () => {
    const split = proposes([{ id: "table" }, { id: "route", after: ["table"] }]);
    const plan = { to: "[plain]", steps: [{ say: "# Plan\n\n1. Add the table\n2. Add the route" }] };
    const world = createWorld({ script: { replies: [split, plan] } });
    const task = { prompt: "[plain]", workflow: "plan" } as const;
    await Promise.all([world, addProject(world, "private")].map(({ user }) => user.run(task)));
    await world.user.run({ workflow: "split" });
    const page = await visit(world, (await serve(world)).link, PHONE);
    await page.getByRole("button", { name: "Runs" }).click();
    await page.getByRole("link", { name: "Inbox" }).click();

    await expect(region(page, "The plan of 1a")).toContainText("Add the route");
    await expect(region(page, "The plan of 2a").getByRole("listitem").last()).toContainText("route · after table");
    await expect(page.getByRole("main")).not.toContainText("private");
    await picture(page, "inbox-phone");
    await button(region(page, "[plain]"), "Approve").click();

    await world.log().event("approval_resolved", { kind: "plan", approved: true, by: "browser" });
  });
});
