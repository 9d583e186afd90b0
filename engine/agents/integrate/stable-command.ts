import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ifExists, writeWhole } from "../../system/files.ts";
import { system } from "../../system/os/index.ts";
import { ownCli } from "../../system/own-cli.ts";
import type { Installation } from "../installation.ts";

const NOTICE = "Vibe rewrites this file whenever it starts from a new place.";

/** The `vibe` that agents' configs name. Its path stays the same when Vibe is moved, updated or reinstalled. */
export function commandFile(dataDir: string): string {
  return join(dataDir, "bin", `vibe${system.programs.wrapperExtension}`);
}

/** Points the stable command at the copy of Vibe that is running. */
export function writeCommand({ dataDir, programs }: Installation): void {
  const file = commandFile(dataDir);
  const { command, args, env } = ownCli(programs);
  // It names its data folder, since some agents give their servers almost no environment.
  const defaults = { VIBE_DATA_DIR: dataDir };
  const script = system.programs.wrapperText({ words: [command, ...args], comment: NOTICE, defaults, env });
  if (ifExists(() => readFileSync(file, "utf8")) === script) return;
  mkdirSync(dirname(file), { recursive: true });
  writeWhole(file, script, { mode: 0o755 });
}
