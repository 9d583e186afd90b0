// Not with the window's other tests, whose worlds are in /dev/shm, which a sandbox can't see.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished, test } from "vitest";
import { picture } from "../server/visit.ts";
import { whyNoDesktop } from "../support/desktop.ts";
import { worldOn } from "../support/runners/index.ts";
import { sandboxRunner } from "../support/runners/sandbox.ts";
import { suite } from "../support/suite.ts";
import { violationsIn } from "../window/auditor.ts";
import { screenOf } from "../window/preview.ts";
import { button, expect, openWindow, startTask } from "../window/window.ts";

suite("the sandbox in the window", whyNoDesktop() ?? sandboxRunner.whyNot, () => {
  test("what was blocked is allowed from its row, while the agent works", async () => {
    const server = createServer((_request, response) => response.end("fetched\n")).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    const { world } = await worldOn(sandboxRunner);
    const cache = world.home.file(".cache/pip");
    const fetch = { run: `curl -fsS --noproxy '' http://${address}/ -o data.txt` };
    const write = { shell: `touch ${cache}/wheel ${world.project.file("notes.txt")}; true` };
    world.home.write({ ".cache/pip/kept": "" });
    world.agent.follow({ turns: [[fetch, write, { say: "I can't reach the data." }, { wait: "allowed" }, fetch]] });
    const { page } = await openWindow(world);

    await startTask(page, "Fetch the data");
    await expect(button(page, `Always allow ${cache}`)).toBeVisible();
    await expect(page.getByText(`The sandbox blocked a connection to ${address}`)).toBeVisible();
    await picture(page, "sandbox-blocked");
    expect(await violationsIn(page)).toEqual([]);
    await button(page, `Always allow ${address}`).click();
    await expect(page.getByText("Allowed", { exact: true })).toBeVisible();
    await button(page, `Always allow ${cache}`).click();
    await expect(page.getByText(`Runs can write ${cache} from their sandbox's next start.`)).toBeVisible();
    await picture(page, "sandbox-allowed");
    world.agent.signal("allowed");

    await button(page, "Open a shell").click();
    await expect(screenOf(page)).toContainText(/[#$]/);
    await page.keyboard.type("echo inside-$SANDBOX_RUNTIME-$ELECTRON_RUN_AS_NODE-$(cat data.txt)\n");
    await expect(screenOf(page)).toContainText("inside-1--fetched");
  });
});
