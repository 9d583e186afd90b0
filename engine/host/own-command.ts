import type { Installation } from "../agents/installation.ts";
import { commandFile, writeCommand } from "../agents/integrate/stable-command.ts";

/** The path of the stable command, for a script that is to run it. It fails if that can't be made Vibe's. */
export function requireOwnCommand(installation: Installation): string {
  writeCommand(installation);
  return commandFile(installation.dataDir);
}
