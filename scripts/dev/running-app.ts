import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { launchApp } from "../../cli/desktop-app.ts";
import { messageOf } from "../../engine/contract/errors.ts";

const DIST = join(import.meta.dirname, "../../dist");
const RELOADER = join(import.meta.dirname, "reload-windows.cjs");

/** The desktop app, or `vibe serve` where the app can't start. */
export class RunningApp {
  readonly #ending: AbortController;
  #folder: string | undefined;
  #kind: "desktop" | "server" | undefined;
  #child: ChildProcess | undefined;

  /** @param ending Aborted here when the user quits the app. */
  constructor(folder: string | undefined, ending: AbortController) {
    this.#folder = folder;
    this.#ending = ending;
  }

  async restart(): Promise<void> {
    if (this.#child) console.log("Restarting.");
    await this.stop();
    if (this.#ending.signal.aborted) return;
    if (this.#kind === "server") return this.#serve();
    try {
      await this.#openDesktop();
    } catch (error) {
      if (this.#ending.signal.aborted) return;
      const hasOpenedBefore = this.#kind === "desktop";
      const next = hasOpenedBefore ? "Waiting for the next change." : "Serving it to your browser instead.";
      console.error(`${messageOf(error)}\n${next}\n`);
      if (!hasOpenedBefore) this.#serve();
    }
  }

  reload(): void {
    if (this.#kind === "server") return console.log("The page is rebuilt. Reload it in your browser.");
    writeFileSync(join(DIST, "reload"), String(Date.now()));
    console.log("Reloading the windows.");
  }

  async stop(): Promise<void> {
    const child = this.#child;
    this.#child = undefined;
    if (child?.kill("SIGTERM")) await once(child, "exit");
  }

  async #openDesktop(): Promise<void> {
    const app = await launchApp({ folder: this.#folder, detached: false, electronFlags: ["--require", RELOADER] });
    if (!app) {
      console.error("Vibe is already open. Quit it, or give this one a VIBE_DATA_DIR of its own.");
      process.exitCode = 1;
      return this.#ending.abort();
    }
    this.#kind = "desktop";
    app.stdout.pipe(process.stdout);
    app.stderr.pipe(process.stderr);
    this.#hold(app);
    console.log("Vibe is open, and follows your edits. Ctrl-C quits.");
  }

  #serve(): void {
    const flags = this.#folder ? ["-C", this.#folder] : ["--sample"];
    const server = spawn(process.execPath, [join(DIST, "vibe.js"), "serve", ...flags], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    createInterface(server.stdout).on("line", (line) => {
      console.log(line);
      // A restart goes on with the same sample project.
      this.#folder ??= /^Serving (.+) at http/.exec(line)?.[1];
    });
    this.#kind = "server";
    this.#hold(server);
  }

  #hold(child: ChildProcess): void {
    this.#child = child;
    child.on("exit", (code, signal) => {
      if (this.#child !== child) return;
      this.#child = undefined;
      if (code === 0 || this.#ending.signal.aborted) this.#ending.abort();
      else console.error(`Vibe ended with ${signal ?? `status ${code}`}. Waiting for the next change.`);
    });
  }
}
