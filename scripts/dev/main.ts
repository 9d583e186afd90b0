// `npm run dev [-- PROJECT]`: runs the app, and keeps it up to date with the source.
import { resolve } from "node:path";
import { Wakeup } from "../../engine/system/wakeup.ts";
import { Builds } from "./builds.ts";
import { RunningApp } from "./running-app.ts";

const IDLE_MS = 3_600_000;

const [project] = process.argv.slice(2);
const ending = new AbortController();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => ending.abort());

const wakeup = new Wakeup();
// npm runs scripts in the package's folder, and keeps the user's own in INIT_CWD.
const app = new RunningApp(project && resolve(process.env.INIT_CWD ?? ".", project), ending);
const builds = await Builds.watch(wakeup.ring);

try {
  for (; !ending.signal.aborted; await wakeup.sleep(IDLE_MS, ending.signal)) {
    const built = builds.take();
    if ([...built].some((part) => part !== "client")) await app.restart();
    else if (built.has("client")) app.reload();
  }
} finally {
  await Promise.all([app.stop(), builds.close()]);
}
