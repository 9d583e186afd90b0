// A program that has one sandbox, since the library keeps a single one for each process. It runs the proxy that is the only way
// out, and ends the sandbox when its host goes. It is started in an empty folder of its own, where the library finds nothing to
// put a placeholder on.
import { getDefaultWritePaths, SandboxManager } from "@anthropic-ai/sandbox-runtime";
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { shellWord } from "../../../system/shell-word.ts";
import { within } from "../../../system/wakeup.ts";
import { Addresses } from "./addresses.ts";
import { blockedWriteIn } from "./blocked.ts";
import { answerParent, callerOf, tellParent } from "./calls.ts";
import { Logins } from "./logins.ts";
import { DOOR, type Blocked, type SandboxPlan, type ToKeeper, type ToPorter } from "./messages.ts";
import { helpersIn } from "./requirements.ts";

const REFRESH_MS = 1000;
const LAST_SYNC_MS = 1000;
/** Of each kind. The host shows fewer. */
const MOST_REPORTS = 100;

const folder = process.cwd();
const programs = import.meta.dirname;
const reported = { domain: new Set<string>(), write: new Set<string>() };
let porter: ChildProcess | undefined;
let inside: { addresses: Addresses; logins: Logins; relay: () => Promise<unknown> } | undefined;
let starting: Promise<void> | undefined;
let ending: Promise<void> | undefined;

function report({ kind, target }: Blocked): void {
  if (reported[kind].has(target) || reported[kind].size >= MOST_REPORTS) return;
  reported[kind].add(target);
  tellParent({ blocked: { kind, target } });
}

async function confine({ view }: SandboxPlan, addresses: Addresses): Promise<string> {
  const { socketFilter, javaAgent } = helpersIn(programs);
  await SandboxManager.initialize(
    {
      // With none listed, the library asks about each connection.
      network: { allowedDomains: [], deniedDomains: [], allowLocalBinding: true },
      filesystem: {
        denyRead: view.hidden,
        allowRead: [...view.readable, folder],
        allowWrite: view.writable,
        // The library has a folder in /tmp that it would let every sandbox write.
        denyWrite: getDefaultWritePaths().filter((path) => basename(dirname(path)) === "tmp"),
      },
      allowPty: true,
      seccomp: { applyPath: socketFilter },
      javaAgentJarPath: javaAgent,
    },
    async ({ host, port = 443 }) => {
      const target = addresses.refuse(host, port);
      if (target) report({ kind: "domain", target });
      return target === undefined;
    },
    true,
  );
  const violations = SandboxManager.getSandboxViolationStore();
  violations.subscribe((all) => {
    const target = blockedWriteIn(all.at(-1)?.line ?? "", view);
    if (target) report({ kind: "write", target });
  });
  const words = [process.execPath, join(programs, "sandbox-porter.js")];
  return SandboxManager.wrapWithSandbox(`exec ${words.map(shellWord).join(" ")}`);
}

async function start(plan: SandboxPlan): Promise<void> {
  const addresses = new Addresses(plan.dataDir, plan.addresses);
  const command = await confine(plan, addresses);
  // These first programs are not confined yet, so their environment must lead to nothing that the sandbox can write.
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, ELECTRON_RUN_AS_NODE: "1" };
  const child = (porter = spawn("bash", ["-c", command.replace(/^(?=bwrap )/, "exec ")], {
    env,
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  }));
  child.stderr?.pipe(process.stderr);
  child.on("close", () => void end());
  const ask = callerOf<ToPorter>(child);
  await ask({ begin: { env: plan.env, links: plan.view.links } });
  for (const [put, text] of Object.entries(plan.files)) await ask({ put, text });

  const logins = new Logins(ask);
  let relayed = { addresses: "", done: Promise.resolve<unknown>(null) };
  const relay = (): Promise<unknown> => {
    const wanted = addresses.onLoopback();
    if (relayed.addresses !== wanted.join()) relayed = { addresses: wanted.join(), done: ask({ relay: wanted }) };
    return relayed.done;
  };
  const refresh = (): void => void Promise.allSettled([relay(), logins.sync()]).then(() => timer.refresh());
  const timer = setTimeout(refresh, REFRESH_MS);
  inside = { addresses, logins, relay };
  await relay();

  const door = createServer({ pauseOnConnect: true }, (socket) => {
    // A port that was only just allowed is there for the next program.
    relay().catch(() => {});
    child.send({}, socket, (error) => error && socket.destroy());
  });
  await once(door.listen(join(folder, DOOR)), "listening");
}

async function obey(order: ToKeeper): Promise<void> {
  if ("start" in order) return (starting = start(order.start));
  inside?.addresses.add(order.admit.addresses);
  await inside?.relay();
  await inside?.logins.bring(order.admit.files);
}

function end(): Promise<void> {
  return (ending ??= (async () => {
    await within(LAST_SYNC_MS, Promise.allSettled([starting, inside?.logins.sync()]));
    if (porter?.exitCode === null && porter.signalCode === null) {
      // On Linux, all that runs inside ends with it.
      porter.kill("SIGKILL");
      await within(LAST_SYNC_MS, once(porter, "close"));
    }
    await SandboxManager.reset().catch(() => {});
    rmSync(folder, { recursive: true, force: true });
    process.exit();
  })());
}

process.stderr.on("error", () => {});
for (const event of ["disconnect", "SIGTERM", "SIGINT", "SIGHUP"]) process.on(event, () => void end());
process.on("uncaughtException", (error) => {
  console.error(String(error));
  void end();
});
answerParent(obey);
if (!process.connected) void end();
