import { statfsSync } from "node:fs";
import { VibeError } from "../contract/errors.ts";
import { ifExists } from "./files.ts";

/** A program that fails for want of space removes what it had begun, so a full disk seldom shows none. */
const FULL_BELOW_BYTES = 128 * 1024;

/** The error to give in place of a failure, if any of these folders is on a full disk. What failed may not have said. */
export function fullDiskError(folders: string[]): VibeError | undefined {
  const full = folders.find((folder) => {
    const disk = ifExists(() => statfsSync(folder));
    if (!disk || disk.blocks === 0) return false;
    return disk.bavail * disk.bsize < FULL_BELOW_BYTES || (disk.files > 0 && disk.ffree === 0);
  });
  return full
    ? new VibeError("storage", `The disk that holds ${full} is full. Free some disk space, then resume.`)
    : undefined;
}
