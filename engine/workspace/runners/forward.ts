import { createServer, type Socket } from "node:net";
import { pipeline } from "node:stream";
import { portThere } from "../../contract/runners.ts";
import type { Lease } from "./lease.ts";

const LISTENS = `
grep -qsi ":$hex [0-9a-f:]* 0a " /proc/net/tcp /proc/net/tcp6 ||
  { [ ! -r /proc/net/tcp ] && netstat -an | grep -q "[.:]$port .*LISTEN"; } || echo no`;
/** Each is a process here, or a connection to a cluster. A browser opens six for a page. */
const MOST_CONNECTIONS = 64;
const RECHECK_MS = 5000;

/** Listens on the run's port here for as long as something does on the runner. */
export function forward(lease: Lease, port: number): { answers: () => Promise<boolean>; close: () => void } {
  const there = portThere(port);
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    sockets.add(socket.once("close", () => sockets.delete(socket)));
    if (lease.ended.aborted) return void socket.destroy();
    const far = lease.link.connect(there);
    pipeline(socket, far, socket, () => far.destroy());
    far.once("end", () => socket.destroySoon());
  }).on("error", () => {});
  server.maxConnections = MOST_CONNECTIONS;
  let isClosed = false;
  let answeredAt = -Infinity;
  return {
    async answers() {
      if (performance.now() - answeredAt < RECHECK_MS) return true;
      const variables = { port: String(there), hex: there.toString(16).padStart(4, "0") };
      const answers = (await lease.ask(LISTENS, variables).catch(() => "no")) === "" && !isClosed;
      if (!answers) server.close();
      else if (!server.listening)
        await new Promise((settle) => server.once("error", settle).listen(port, "127.0.0.1", () => settle(null)));
      if (server.listening) answeredAt = performance.now();
      return server.listening;
    },
    close() {
      isClosed = true;
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
