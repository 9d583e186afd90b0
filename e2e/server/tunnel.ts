import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { onTestFinished } from "vitest";

/** Forwards a port of its own to a server's, as `ssh -L` does, and can lose the link. */
export async function openTunnel(port: number) {
  const sockets: Socket[] = [];
  let isCut = false;
  const relay = createServer((near) => {
    if (isCut) return void near.destroy();
    const far = connect(port, "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");

  function cut(): void {
    isCut = true;
    for (const socket of sockets.splice(0)) socket.destroy();
  }
  onTestFinished(() => {
    cut();
    relay.close();
  });
  return { url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`, cut, mend: () => (isCut = false) };
}
