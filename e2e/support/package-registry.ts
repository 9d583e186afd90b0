import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import type { Files } from "./folder.ts";
import type { World } from "./world.ts";

export interface PackageRegistry {
  /** How many times the archive has been asked for. */
  downloads: number;
  /** Lets the downloads through, now and from now on. */
  release(): void;
}

/** Has a world's npm use a registry on loopback that holds one package, and keeps its downloads waiting. */
export async function servePackage(
  world: World,
  manifest: { name: string; version: string; [field: string]: unknown },
  files: Files,
): Promise<PackageRegistry> {
  world.folder("package").write({ "package.json": manifest, ...files });
  const archive = execFileSync("tar", ["-cz", "package"], { cwd: world.root.path });
  const registry: PackageRegistry = { downloads: 0, release: () => {} };
  const released = new Promise<void>((resolve) => (registry.release = resolve));
  const { name, version } = manifest;
  const server = createServer((request, response) => {
    if (request.url === `/${name}`) {
      const dist = { tarball: `http://${request.headers.host}/${name}/-/${name}-${version}.tgz` };
      response.end(
        JSON.stringify({ name, "dist-tags": { latest: version }, versions: { [version]: { ...manifest, dist } } }),
      );
    } else if (request.url?.endsWith(".tgz")) {
      registry.downloads += 1;
      void released.then(() => response.end(archive));
    } else {
      response.writeHead(404).end("{}");
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  world.env.npm_config_registry = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return registry;
}
