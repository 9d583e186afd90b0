// `npm start [-- PROJECT]`: the desktop app, or the same window in a browser where the app can't start.
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { messageOf } from "../engine/contract/errors.ts";
import { launchApp } from "./desktop-app.ts";

async function start(): Promise<ChildProcess | null> {
  const [project] = process.argv.slice(2);
  // npm runs scripts in the package's folder, and keeps the user's own in INIT_CWD.
  const folder = project && resolve(process.env.INIT_CWD ?? ".", project);
  try {
    const app = await launchApp({ folder, detached: false });
    console.log(
      app ? "Vibe is open. It stays in the tray when its windows close. Ctrl-C quits." : "Vibe is already open.",
    );
    app?.stderr.pipe(process.stderr);
    return app;
  } catch (error) {
    console.error(`${messageOf(error)}\nServing it to your browser instead.\n`);
    const flags = folder ? ["-C", folder] : ["--sample", "--tour"];
    return spawn(process.execPath, [join(import.meta.dirname, "vibe.js"), "serve", ...flags], { stdio: "inherit" });
  }
}

const child = await start();
if (child) {
  // The terminal sends Ctrl-C to the child as well. This process only has to wait while the child cleans up.
  process.on("SIGINT", () => {});
  process.on("SIGTERM", () => child.kill("SIGTERM"));
  await once(child, "exit");
  process.exitCode = child.exitCode ?? 1;
}
