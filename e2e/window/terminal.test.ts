import { test } from "vitest";
import { whyNoDesktop } from "../support/desktop.ts";
import { missingPrograms } from "../support/display.ts";
import type { Script } from "../support/scripted-agent.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";
import { auditor } from "./auditor.ts";
import { button, expect, openWindow, region, resize, startTask } from "./window.ts";

const LAUNCH = "Launch agent in terminal";

/** The agent's own CLI notes how it was started, edits a file, and stays until the test lets it go. */
const OWN_CLI = `#!/bin/sh
[ "$1" = login ] || echo terminal > terminal.txt
{ pwd; echo "$*"; echo "$XTERM_VERSION"; tty; } > "$HOME/note" && mv "$HOME/note" "$HOME/started"
while [ ! -f "$HOME/exit" ]; do sleep 0.05; done
`;

/** Worktrees are in the data folder, so its name is part of theirs. */
function terminalWorld(script: Script) {
  const world = createWorld();
  const agent = world.addAgent("wren", script, {
    name: "Wren",
    terminal: { command: "own-cli", resume_args: ["--resume", "${session}"] },
    sign_in: { args: ["login"] },
    mcp: { global: ".wren.json", project: "wren.json", key: "servers" },
  });
  const data = world.folder(`Sam's "own" $data`);
  data.write({ "agents.json": world.data.read("agents.json"), "config.json": { agent: "wren", terminal: "xterm" } });
  world.env.VIBE_DATA_DIR = data.path;
  world.bin.write({ "own-cli": OWN_CLI });
  async function started() {
    await expect.poll(() => world.home.has("started")).toBe(true);
    const [cwd, args, terminal, tty] = world.home.read("started").trim().split("\n");
    return { cwd, args, terminal, tty };
  }
  return { world, data, agent, started, exit: () => world.home.write({ exit: "" }) };
}

suite("a run's agent in the window", whyNoDesktop() ?? missingPrograms("xterm"), () => {
  const midTurn: Script = { turns: [[{ say: "Starting." }, { write: "hosted.txt", text: "a\n" }, { wait: "never" }]] };

  test("opens in xterm, in the worktree, and an edit made there is merged", { timeout: 300_000 }, async () => {
    const { world, agent, started, exit } = terminalWorld(midTurn);
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await startTask(page, "Work on it");
    await agent.reached("never");

    await button(page, LAUNCH).click();
    await expect(page.getByRole("alertdialog")).toContainText("~/.wren.json");
    await audit("integration-offer");
    await button(page, "Go back").click();
    await expect(button(page, LAUNCH)).toHaveAttribute("aria-busy", "false");
    expect(world.log().state.status).toBe("running");
    await button(page, LAUNCH).click();
    await button(page, "Add and launch").click();

    expect(await started()).toEqual({
      cwd: world.worktree().path,
      args: `--resume ${world.log().state.session!.id}`,
      terminal: expect.stringContaining("XTerm"),
      tty: expect.stringContaining("/dev/pts/"),
    });
    expect(world.worktree().path).toContain(`Sam's "own" $data`);
    expect(world.home.read(".wren.json")).toContain("--added-by-vibe");
    await expect(button(page, "Take back")).toBeVisible();
    await expect(button(page, LAUNCH)).toHaveCount(0);
    await audit("in-terminal");

    exit();
    await expect(region(page, "Timeline")).toContainText(/passed to your terminal.*came back from your terminal/);
    await button(page, "Merge").click();
    await world.log().status("done");
    expect([world.project.read("hosted.txt"), world.project.read("terminal.txt")]).toEqual(["a\n", "terminal\n"]);
    expect(problems).toEqual([]);
  });

  test("is taken back with its edits, and a refused offer is not made again", { timeout: 300_000 }, async () => {
    const { world, agent, started } = terminalWorld(midTurn);
    const { page } = await openWindow(world);
    await startTask(page, "Work on it");
    await agent.reached("never");
    await button(page, LAUNCH).click();
    await button(page, "Launch without").click();
    await started();

    await button(page, "Take back").click();
    await expect(region(page, "Merge into main?")).toContainText("2 files");
    expect(world.processes().filter(({ command }) => command.includes("own-cli"))).toEqual([]);

    await page.getByRole("link", { name: "Agents" }).click();
    await button(page, "Launch in terminal").click();
    await expect.poll(async () => (await started()).cwd).toBe(world.project.path);
    world.home.write({ exit: "" });
    expect(world.home.has(".wren.json")).toBe(false);
  });

  test("signs in and resumes, then is switched when it is rate limited", { timeout: 300_000 }, async () => {
    const limited = [{ error: { code: -32603, message: "429 Too many requests" } }];
    const signedOut = [{ error: { code: -32000, message: "Authentication required" } }];
    const { world, data, agent, started, exit } = terminalWorld({ turns: [signedOut, limited, signedOut] });
    data.write({ "profiles.json": { profiles: [{ name: "spare" }, { name: "other", agent: "scripted" }] } });
    data.write({ "config.json": { agent: "wren", terminal: "xterm", at_limit: "pause" } });
    const desktop = await openWindow(world);
    const { page } = desktop;
    const { audit, problems } = auditor(desktop);
    await startTask(page, "The task");

    await expect(button(page, "Sign in")).toBeVisible();
    await audit("sign-in");
    await button(page, "Sign in").click();
    expect((await started()).args).toBe("login");
    exit();
    await button(region(page, "Rate limited"), "Switch agent or profile").click();
    expect(agent.prompts[1]).toContain("The task");
    await expect(page.getByRole("menuitem")).toHaveText(["scripted", "Profile spare"]);
    await audit("rate-limit");

    await page.getByRole("menuitem", { name: "Profile spare" }).click();
    await expect(button(page, "Edit profiles")).toBeVisible();
    await expect(button(page, "Sign in")).toHaveCount(0);
    await resize(desktop, 390, 760);
    await audit("phone-key-refused");
    expect(agent.received("start").at(-1).env.VIBE_PROFILE).toBe("spare");
    await button(page, "Switch agent or profile").click();
    await page.getByRole("menuitem", { name: "scripted" }).click();
    await expect(button(page, "Merge")).toBeVisible();
    expect(world.log().state.agent).toBe("scripted");
    expect(problems).toEqual([]);
  });
});
