// The pictures of docs/guides/, in real Electron with scripted agents.
import { test } from "vitest";
import { giteaSuite } from "../support/forges/index.ts";
import { addProject } from "../support/other-project.ts";
import { builds, proposes } from "../support/plans.ts";
import { createWorld, type World } from "../support/world.ts";
import { cameraOn } from "./camera.ts";
import { FIRST_TURN, openCart, WITH_DELIVERY, writeCart } from "./cart.ts";
import { inPreview, tab } from "./preview.ts";
import { createShop } from "./shop.ts";
import { cartOf, GOODS, VITE_SHOP } from "./vite-shop.ts";
import { button, choose, expect, field, openWindow, region, showRun, startTask } from "./window.ts";

async function openCamera(world: World) {
  const desktop = await openWindow(world);
  return { desktop, page: desktop.page, shoot: await cameraOn(desktop, world) };
}

test("a busy project", async () => {
  const world = await createShop();
  const { page, shoot } = await openCamera(world);

  await showRun(page, "4a");
  await expect(button(page, "Allow once")).toBeEnabled();
  await shoot("permission", 1280, 640);

  await showRun(page, "6a");
  await expect(region(page, "Diff of the run")).toContainText("rateLimit(5)");
  await button(page, "Comment on line 5").first().click();
  await field(page, "Comment").fill("This map never shrinks. Drop accounts whose window has passed.");
  await button(page, "Done").click();
  await page.getByRole("heading", { level: 1 }).click();
  await shoot("review");

  await shoot("phone", 390, 760);

  await showRun(page, "2a");
  await expect(button(page, "Resume")).toBeEnabled();
  await shoot("failed", 1280, 640);

  const blog = addProject(world, "blog");
  world.addAgent("writer", { turns: [[{ write: "feed.xml", text: "<feed />\n" }]] }, { name: "Scripted agent" });
  await blog.user.run({ prompt: "Add an Atom feed", agent: "writer" });
  await page.getByRole("link", { name: "Inbox" }).click();
  await expect(region(page, "Add an Atom feed")).toBeVisible();
  await shoot("inbox");

  await world.user.approve("6a");
  await page.getByRole("link", { name: "History" }).click();
  await tab(page, "Why is this line here?").click();
  await page.getByRole("combobox", { name: "File and line" }).pressSequentially("src/rate-limit.js:14\n");
  await expect(region(page, "Origin")).toContainText("Rate-limit the login route");
  await shoot("why", 1280, 640);
});

test("a new task and a schedule", async () => {
  const world = createWorld({
    config: { checks: ["npm test"] },
    files: { "package.json": { scripts: { test: "node --test" } } },
    user: { agent: "mine" },
  });
  world.addAgent("mine", { turns: [[{ say: "Every package is up to date." }]] }, { name: "Scripted agent" });
  const { page, shoot } = await openCamera(world);

  await field(page, "Task").fill("Add a --verbose flag that prints each request and how long it took");
  await shoot("new-task", 1280, 860);

  await field(page, "Task").fill("Upgrade every dependency, and fix what breaks");
  await choose(page, "Runner", "Sandbox");
  await expect(page.getByRole("option")).toHaveCount(0);
  await shoot("new-task-sandbox", 1280, 860);

  await button(page, "Repeat…").click();
  await button(page.getByRole("dialog"), "Mondays").click();
  await button(page.getByRole("dialog"), "Add schedule").click();
  await expect(button(page, "Remove schedule")).toBeVisible();
  await shoot("schedule", 1280, 440);
});

test("agents", async () => {
  const world = createWorld();
  world.data.write({ "agents.json": { agents: [] }, "config.json": {} });
  const { page, shoot } = await openCamera(world);

  await page.getByRole("link", { name: "Agents", exact: true }).click();
  await expect(button(page, "Install").first()).toBeVisible();
  await shoot("agents", 1280, 640);
});

test("a preview", async () => {
  const cart = cartOf(...GOODS, ["Delivery", "4.90"]);
  const world = createWorld({ ...VITE_SHOP, config: { ...VITE_SHOP.config, setup: [] } });
  // The setup's command has a path of this machine in it, so it runs from a script.
  world.project.commit({
    "install.sh": VITE_SHOP.config.setup[0]!,
    ".vibe/config.json": { setup: ["sh install.sh"], dev: "npm run -s dev -- --port $PORT --strictPort" },
  });
  const turns = [[{ write: "cart.js", text: cart }, { say: "Delivery now has its own line in the cart." }]];
  world.addAgent("mine", { turns }, { name: "Scripted agent" });
  await world.user.run({ prompt: "Show delivery cost in the cart", agent: "mine" });
  await (await world.host()).call("dev", { run: "1a" });
  const { desktop, page, shoot } = await openCamera(world);

  await showRun(page, "1a");
  await tab(page, "Preview").click();
  await expect.poll(() => inPreview(desktop, "document.body.innerText")).toContain("Delivery");
  await shoot("preview", 1280, 720);
});

const PLAN = `## Expire idle sessions

1. Add \`last_seen_at\` to the \`sessions\` table, in a new migration.
2. Update it in the session middleware, at most once a minute.
3. Refuse a session that has been idle for 30 minutes, and delete it.
4. Test both sides of that limit with a fake clock.

Existing sessions count as seen at the time of the migration, so nobody is signed out by the deploy.`;

test("a plan and a race", async () => {
  const world = createWorld({
    config: { checks: ["npm test"] },
    files: { "package.json": { scripts: { test: "node --test" } } },
  });
  const fix = (text: string, input: number, cost: number) => [
    [{ write: "src/timers.js", text }, { usage: { input, output: 2500, cost } }],
  ];
  world.addAgent("planner", { turns: [[{ say: PLAN }]] }, { name: "Scripted agent" });
  world.addAgent("wren", { turns: fix("export const clock = Date;\n", 41_000, 0.25) }, { name: "Wren" });
  world.addAgent("rook", { turns: fix("let now = 0;\n\nexport { now };\n", 63_000, 0.4) }, { name: "Rook" });
  await world.user.run({ prompt: "Sign people out after 30 idle minutes", agent: "planner", workflow: "plan" });
  const entrants = [{ agent: "wren" }, { agent: "rook" }];
  await (await world.host()).call("race", { prompt: "Fix the flaky cart test", entrants });
  await Promise.all([world.log("2a").gate(), world.log("2b").gate()]);
  const { page, shoot } = await openCamera(world);

  await showRun(page, "1a");
  await expect(button(page, "Edit the plan")).toBeVisible();
  await shoot("plan");

  await showRun(page, "2a");
  await page.getByRole("link", { name: "Compare" }).click();
  await expect(button(page, "Merge 2b")).toBeVisible();
  await shoot("race", 1280, 520);
});

test("subtasks", async () => {
  const parts = [
    { id: "table", title: "Add the table" },
    { id: "issue", title: "Issue a card", after: ["table"] },
    { id: "redeem", title: "Redeem a card", after: ["table"] },
    { id: "email", title: "Email the card", after: ["table"] },
    { id: "refund", title: "Refund to a card", after: ["issue", "redeem"] },
  ];
  const working = ["redeem", "email"].map((id) => builds(id, [{ wait: id }]));
  const world = createWorld({ user: { agent: "mine" } });
  const replies = [proposes(parts), builds("table"), builds("issue"), ...working];
  world.addAgent("mine", { replies }, { name: "Scripted agent" });
  const { page, shoot } = await openCamera(world);

  await choose(page, "Workflow", "Split into subtasks");
  await startTask(page, "Add gift cards");
  await page.locator('[data-action="approve"]').click();
  const graph = region(page, "The order of the subtasks");
  await expect(graph.getByRole("link")).toHaveText([/Merged/, /Merged/, /Build/, /Build/, /Refund/]);
  await shoot("subtasks", 1280, 520);
});

giteaSuite((makeForge) => {
  test("a pull request", async () => {
    const rounded = WITH_DELIVERY.replace("sum + DELIVERY", "Math.round((sum + DELIVERY) * 100) / 100");
    const reply = "The total is rounded now.\n\n```reply 2\nIt is rounded to cents now.\n```";
    const turns = [FIRST_TURN, [writeCart(rounded), { say: reply }]];
    const { world, forge, desktop, page, askNow, follow } = await openCart(makeForge, turns);
    const shoot = await cameraOn(desktop, world);
    await follow();

    const comments = [{ path: "src/cart.js", line: 5, text: "This gives 7.100000000000001. Round it." }];
    await forge.review("reviewer", 1, {
      verdict: "changes_requested",
      text: "One thing before this goes in.",
      comments,
    });
    await askNow();
    await expect(region(page, "Push to #1?")).toBeVisible();
    await expect(region(page, "Diff of the run")).toContainText("Math.round");
    await shoot("pull-request");
  });
});
