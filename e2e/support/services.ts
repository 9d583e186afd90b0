import { Terminal } from "@xterm/headless/lib-headless/xterm-headless.mjs";
import { onTestFinished } from "vitest";
import type { Seam } from "../../engine/contract/seam.ts";
import type { WatchTarget } from "../../engine/contract/service-operations.ts";
import { until } from "./until.ts";
import type { World } from "./world.ts";

/** A project whose `dev` serves each file of its folder, and says so. */
export const SITE = {
  files: {
    "serve.js": `require("http").createServer((request, response) => {
      console.log("GET", request.url);
      require("fs").readFile("." + request.url, (error, text) => response.end(error ? "missing" : text));
    }).listen(process.env.PORT, "127.0.0.1", () => console.log("Serving", process.env.VIBE_RUN));`,
  },
  config: { dev: "node serve.js" },
};

export async function fetchText(url: string): Promise<string> {
  return (await fetch(url, { headers: { Connection: "close" } })).text();
}

/** Starts a run's dev server, and waits until it answers. */
export async function serveRun(world: World, host: Seam, run = "1a") {
  const dev = await host.call("dev", { run });
  await world.log(run).event("dev_probed", { service: dev.service, answers: true });
  return dev;
}

/** A terminal that shows a stream, as a window's does, until the test ends. */
export function view(host: Seam, target: WatchTarget) {
  const terminal = new Terminal({ allowProposedApi: true, convertEol: "run" in target, scrollback: 5000 });
  const controller = new AbortController();
  const viewer = {
    terminal,
    /** How much it has been sent. */
    chars: 0,
    get text() {
      const { active } = terminal.buffer;
      return Array.from({ length: active.length }, (_, row) => active.getLine(row)!.translateToString(true))
        .join("\n")
        .trimEnd();
    },
    shows: (wanted: string) =>
      until(
        () => viewer.text.includes(wanted),
        () => `${wanted} in:\n${viewer.text.slice(-2000)}`,
      ),
    ended: (async () => {
      for await (const { reset, size, text } of host.watch(target, controller.signal)) {
        viewer.chars += text.length;
        if (size) terminal.resize(size.columns, size.rows);
        await new Promise<void>((written) => terminal.write((reset ? "\u001bc" : "") + text, written));
      }
    })(),
  };
  onTestFinished(() => controller.abort());
  return viewer;
}

export async function openShell(host: Seam, run: string | null = "1a") {
  const { id: shell } = await host.call("shell", { run: run ?? undefined, columns: 200 });
  return Object.assign(view(host, { shell }), {
    shell,
    type: (text: string) => host.call("typeInShell", { shell, text }),
  });
}

/** Opens a shell that has a job of each kind that outlasts a hang-up. */
export async function openBusyShell(host: Seam, run = "1a") {
  const shell = await openShell(host, run);
  await shell.type("(trap '' HUP TERM; exec sleep 900) & setsid sleep 901 & echo busy-$((1+1)); sleep 902\r");
  await shell.shows("busy-2");
  return shell;
}
