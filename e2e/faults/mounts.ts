import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";

const ENV = { PATH: "/usr/sbin:/usr/bin:/sbin:/bin" };
const DISK_MEBIBYTES = 4;

export function whyNoMounts(): string | null {
  const { status } = spawnSync("unshare", ["--mount", "mount", "-t", "tmpfs", "probe", tmpdir()], { env: ENV });
  return status === 0 ? null : "mounting a small disk needs root on Linux, with mount and unshare";
}

/** Puts a folder of a world, with what it holds, on a small disk of its own until the end of the test. */
export function mountSmallDisk(folder: string) {
  const mount = (...args: string[]) => execFileSync("mount", [...args, folder], { env: ENV });
  mkdirSync(folder, { recursive: true });
  cpSync(folder, `${folder}.copy`, { recursive: true });
  mount("-t", "tmpfs", "-o", `size=${DISK_MEBIBYTES}m`, "vibe-test");
  onTestFinished(() => void execFileSync("umount", ["--lazy", folder], { env: ENV }));
  cpSync(`${folder}.copy`, folder, { recursive: true });
  rmSync(`${folder}.copy`, { recursive: true });
  return {
    fill: () => {
      const content = Buffer.alloc(DISK_MEBIBYTES * 2 ** 20 + 1);
      expect(() => writeFileSync(join(folder, "filler"), content, { flag: "a" })).toThrow("ENOSPC");
    },
    free: () => rmSync(join(folder, "filler")),
    remount: (mode: "ro" | "rw") => mount("-o", `remount,${mode}`),
  };
}
