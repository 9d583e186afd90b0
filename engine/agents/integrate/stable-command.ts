import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { VibeError } from "../../contract/errors.ts";
import { ifExists, realPathOf, writeWhole } from "../../system/files.ts";
import { system } from "../../system/os/index.ts";
import { ownCli } from "../../system/own-cli.ts";
import type { Installation } from "../installation.ts";
import { commandsBehind } from "./shims.ts";

const NOTICE = "Vibe rewrites this file whenever it starts from a new place.";
/** What a package manager's link leads to, or its script names. */
const BUILT_CLI = /[\\/]dist[\\/]vibe\.js("|$)/;
const SCRIPT_BYTES = 16_384;

/** The `vibe` that agents' configs name. Its path stays the same when Vibe is moved, updated or reinstalled. */
export function commandFile(dataDir: string): string {
  return join(dataDir, "bin", `vibe${system.programs.wrapperExtension}`);
}

/** Whether a command starts some copy of this product. It is only read, since another would take any word for a task. */
export function isOwnCommand(path: string, programs: string): boolean {
  const startsVibe = (command: string): boolean => {
    const real = realPathOf(command);
    if (real === realPathOf(join(programs, "vibe.js")) || BUILT_CLI.test(real)) return true;
    const stats = statSync(real);
    const text = stats.isFile() && stats.size <= SCRIPT_BYTES ? readFileSync(real, "utf8") : "";
    return text.includes(NOTICE) || BUILT_CLI.test(text);
  };
  try {
    if (startsVibe(path)) return true;
    const behind = commandsBehind(path);
    return behind.length > 0 && behind.every(startsVibe);
  } catch {
    return false;
  }
}

/** Points the stable command at the copy of Vibe that is running. */
export function writeCommand({ dataDir, programs }: Omit<Installation, "env">): void {
  const file = commandFile(dataDir);
  const { command, args, env } = ownCli(programs);
  // It names its data folder, since some agents give their servers almost no environment.
  const defaults = { VIBE_DATA_DIR: dataDir };
  const script = system.programs.wrapperText({ words: [command, ...args], comment: NOTICE, defaults, env });
  const before = ifExists(() => readFileSync(file, "utf8"));
  if (before === script) return;
  // As it can be when the data folder is `~/.local`.
  if (before && !before.includes(NOTICE))
    throw new VibeError(
      "wrong_state",
      `${file} is another "vibe", and was left alone. Move it, or set VIBE_DATA_DIR to a folder of Vibe's own.`,
    );
  mkdirSync(dirname(file), { recursive: true });
  writeWhole(file, script, { mode: 0o755 });
}
