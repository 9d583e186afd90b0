// A global setup. It starts one cluster when a test first asks for it, and ends it with the test run.
import { spawn, type ChildProcess } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    /** `folder` has `start.sock`, which answers "ready", and from then on `api.sock` and `apiserver.crt`. */
    cluster: { folder: string; tokens: { admin: string; developer: string } };
  }
}

const INSTALLED = resolve(process.env.VIBE_TEST_CLUSTER ?? "no-cluster");
const NAMESPACES = "--net --mount --uts --pid --mount-proc --fork --kill-child";

export function whyNoCluster(): string | null {
  if (!existsSync(join(INSTALLED, "image.tar")))
    return 'Kubernetes is not installed: run "bash .ci/install-cluster.sh DIR" and set VIBE_TEST_CLUSTER=DIR';
  return process.getuid?.() === 0 ? null : "the cluster needs root on Linux";
}

export function setup(project: TestProject): (() => Promise<void>) | undefined {
  if (whyNoCluster()) return undefined;
  const folder = mkdtempSync(join(tmpdir(), "vibe-cluster-"));
  const tokens = { admin: randomUUID(), developer: randomUUID() };
  writeFileSync(join(folder, "users.csv"), `${tokens.admin},admin,1,system:masters\n${tokens.developer},developer,2\n`);
  project.provide("cluster", { folder, tokens });

  let cluster: { child: ChildProcess; ended: Promise<unknown> } | undefined;
  async function start(): Promise<string> {
    const script = join(import.meta.dirname, "cluster.sh");
    const onceMapped = `echo && read -r _ && exec unshare ${NAMESPACES} bash "$@"`;
    const env = { PATH: `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin` };
    // Its input is a pipe from this process, so it ends even if this is killed.
    const child = spawn("unshare", ["--user", "sh", "-c", onceMapped, "sh", script, INSTALLED, folder], { env });
    cluster = { child, ended: once(child, "exit") };
    const complaint = text(child.stderr);
    await once(child.stdout, "readable");
    // Only a process outside a user namespace can give it more than one user.
    for (const map of ["uid_map", "gid_map"]) writeFileSync(`/proc/${child.pid}/${map}`, "0 0 65536");
    child.stdin.on("error", () => {}).write("\n");
    const lines: string[] = [];
    for await (const line of createInterface({ input: child.stdout })) {
      if (line === "ready") return line;
      if (line === "failed") return lines.join("\n");
      lines.push(line);
    }
    return complaint;
  }

  let outcome: Promise<string> | undefined;
  const server = createServer((socket) => {
    outcome ??= start().catch(String);
    void outcome.then((words) => socket.on("error", () => {}).end(words));
  }).listen(join(folder, "start.sock"));
  return async () => {
    server.close();
    cluster?.child.stdin?.end();
    await cluster?.ended;
    rmSync(folder, { recursive: true, force: true });
  };
}
