import { execa } from "execa";
import { existsSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { lock } from "proper-lockfile";
import { inject } from "vitest";
import { ELECTRON, PACKAGE_ROOT, whyNoDesktop } from "./desktop.ts";

export const PACKAGING_MS = 300_000;

export function whyNoPackage(): string | null {
  return process.platform === "linux" ? whyNoDesktop() : "it needs Linux";
}

/** The folder of the packaged Linux app, moved from where it was built. The run's first caller builds it for all. */
export async function packagedApp(): Promise<string> {
  const folder = inject("packageFolder");
  const app = join(folder, "Vibe app");
  const release = await lock(app, { realpath: false, stale: PACKAGING_MS, retries: { forever: true, factor: 1 } });
  try {
    if (!existsSync(app)) renameSync(await build(join(folder, "release")), app);
    return app;
  } finally {
    await release();
  }
}

async function build(output: string): Promise<string> {
  const asNode = execa({ env: { ELECTRON_RUN_AS_NODE: "1" } });
  const { stdout: electronVersion } = await asNode(ELECTRON, ["--print", "process.versions.electron"]);
  const config = { electronDist: dirname(ELECTRON), electronVersion, "directories.output": output };
  const flags = Object.entries(config).map(([key, value]) => `-c.${key}=${value}`);
  await execa("electron-builder", ["--linux", "dir", ...flags], { cwd: PACKAGE_ROOT, preferLocal: true });
  return join(output, process.arch === "x64" ? "linux-unpacked" : `linux-${process.arch}-unpacked`);
}
