import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import type { Server } from "node:net";
import { onTestFinished } from "vitest";

const ENV = { PATH: "/usr/sbin:/usr/bin:/sbin:/bin" };
const IN_NEW_NETWORK = ["--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

/** Keeps the namespace alive for as long as its parent is, and passes out a socket that listens inside it. */
const KEEPER = `
  const server = net.createServer().listen(0, "127.0.0.1", () => {
    process.send(server.address().port, server, () => server.close());
  });
  process.on("disconnect", () => process.exit());
`;

export interface PrivateNetwork {
  /** The only thing that can be reached inside the network. The test's own process accepts its connections. */
  socket: Server;
  url: string;
  /** The start of a shell command that runs the rest inside the network. */
  enter: string;
}

export function whyNoPrivateNetwork(): string | null {
  const { status } = spawnSync("unshare", [...IN_NEW_NETWORK, "nsenter", "--version"], { env: ENV });
  return status === 0 ? null : "a network namespace needs root on Linux, with unshare, nsenter and ip";
}

/** A network namespace that has only loopback, until the end of the test. */
export async function startPrivateNetwork(): Promise<PrivateNetwork> {
  const keeper = spawn("unshare", [...IN_NEW_NETWORK, process.execPath, "--eval", KEEPER], {
    env: ENV,
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const exited = once(keeper, "exit");
  onTestFinished(async () => {
    keeper.kill();
    await exited;
  });
  const [port, socket] = await once(keeper, "message");
  return { socket, url: `http://127.0.0.1:${port}`, enter: `nsenter --net=/proc/${keeper.pid}/ns/net` };
}
