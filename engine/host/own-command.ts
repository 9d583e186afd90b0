import type { Installation } from "../agents/installation.ts";
import { commandFile, writeCommand } from "../agents/integrate/stable-command.ts";

export type { Installation };

/** The path of the stable command, for a script that is to run it. It fails if that can't be made Vibe's. */
export function requireOwnCommand(installation: Installation): string {
  writeCommand(installation);
  return commandFile(installation.dataDir);
}

/** For a program that starts. Looking at runs must work on a full or read-only disk, so this never throws. */
export function provideCommand(installation: Omit<Installation, "env">): void {
  try {
    writeCommand(installation);
  } catch {
    // Whatever needs the command tries again, and reports.
  }
}
