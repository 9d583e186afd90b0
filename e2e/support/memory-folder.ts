import { existsSync, readFileSync, statfsSync } from "node:fs";

const FOLDER = "/dev/shm";
const ENOUGH_BYTES = 2 * 2 ** 30;

/** A folder in memory that can hold worlds, if there is one. A container's is often small, or runs no programs. */
export function memoryFolder(): string | undefined {
  if (!existsSync("/proc/mounts")) return undefined;
  const mounts = readFileSync("/proc/mounts", "utf8").split("\n");
  const mount = mounts.findLast((line) => line.includes(` ${FOLDER} tmpfs rw`));
  if (!mount || mount.includes("noexec")) return undefined;
  const { bavail, bsize } = statfsSync(FOLDER);
  return bavail * bsize >= ENOUGH_BYTES ? FOLDER : undefined;
}
